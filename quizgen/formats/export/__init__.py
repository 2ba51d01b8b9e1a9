"""Writing questions for Moodle, Canvas and Anki."""
