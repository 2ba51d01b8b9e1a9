"""Reading scans and tables into the gradebook."""
