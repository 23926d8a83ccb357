"""Divides a figure into panels, and settles what each of its texts is for."""
