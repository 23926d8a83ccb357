"""What the readers of bars and boxes measure with."""
