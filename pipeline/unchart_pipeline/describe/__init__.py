"""Alt text and long descriptions, by templates, from the table alone."""

from unchart_pipeline.describe.figure import describe

__all__ = ["describe"]
