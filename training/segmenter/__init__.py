"""The network that marks texts, roles, plots, keys and marks. `python -m training.segmenter`."""
