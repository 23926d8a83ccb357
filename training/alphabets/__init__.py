"""Trains the head that reads Cyrillic and Greek from the features of PP-OCR's recogniser."""
