"""What the reader of pies measures with."""
