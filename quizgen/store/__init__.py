"""The database: the answer log, and what is cached from it."""
