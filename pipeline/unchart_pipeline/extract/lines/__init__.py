"""What the readers of lines, areas and points measure with."""
