"""Reporting results: tables, feedback, histories and the class report."""
