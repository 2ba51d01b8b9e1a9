"""Printing an exam: the copies, the key and the manifest, in the exam's folder."""
