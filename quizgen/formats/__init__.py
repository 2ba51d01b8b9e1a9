"""Class files in, LMS files in and out."""
