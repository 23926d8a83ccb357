"""The editor's workbook: figures out, and changed cells back in as corrections."""
