"""Reading and checking template files."""
