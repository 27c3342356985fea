"""Reports: one list of blocks, drawn as a web page or as a PDF."""
