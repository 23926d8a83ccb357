"""Other ways to read a chart, to measure unchart against."""
