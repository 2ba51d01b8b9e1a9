"""Values, content blocks, questions and marking: what every other layer speaks."""
