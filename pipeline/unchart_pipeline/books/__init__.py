"""Books in and out: the images of EPUBs, PDFs and ZIP archives, and described copies of EPUBs."""
