"""Figures in PDF pages: embedded pictures, vector drawings and the drawings on scans.

Each page is surveyed as an image of a fixed size, and boxes are in that image's pixels. Distances
are judged in `em`, the height of the page's usual line of text.
"""
