"""Each module or folder here is a subject, and holds a `SUBJECT`: see `quizgen.bank.registry`."""
