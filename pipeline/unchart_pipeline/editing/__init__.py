"""Measuring a chart again after a person has mended what detection found."""
