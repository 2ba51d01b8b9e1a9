"""Questions written for other programs, read and rewritten as templates."""
