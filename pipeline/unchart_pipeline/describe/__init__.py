"""Alt text, long descriptions and data tables for readers, from the reading alone."""

from unchart_pipeline.describe.figure import describe
from unchart_pipeline.describe.wording.tabulation import DataTable, data_tables

__all__ = ["DataTable", "data_tables", "describe"]
