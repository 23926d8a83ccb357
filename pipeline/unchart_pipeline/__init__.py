"""Pictures in, tables and words out: pure functions on frozen dataclasses, and the models."""
