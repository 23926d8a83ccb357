"""The network that ties names to marks. `python -m training.linker`."""
