"""From scans and tables to grades, feedback and histories."""
