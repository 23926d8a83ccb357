"""Turns tick labels into scales and categories."""
