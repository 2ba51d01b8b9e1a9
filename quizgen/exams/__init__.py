"""An exam's life, in order: set, print, read, decide, score, report."""
