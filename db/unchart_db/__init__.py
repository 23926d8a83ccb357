"""The tables, the views, and every query and change of state."""
