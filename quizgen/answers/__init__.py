"""The kinds of answer. Each file here holds one, which reads, marks, shows and records it."""
