"""EPUB 2 and 3: their images, and copies with descriptions written in."""
