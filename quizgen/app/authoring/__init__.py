"""Writing, importing and exporting banks."""
