"""Training for the network that tells a figure's kind: `python -m training.classifier --help`."""
