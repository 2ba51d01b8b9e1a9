"""Spaced-repetition drills and printed exams in which every wrong answer is a named mistake."""
