"""What grading stores: readings, decisions and amendments, and which files of results are ours."""
