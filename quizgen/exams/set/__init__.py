"""Setting an exam: from a blueprint to the questions of each copy."""
