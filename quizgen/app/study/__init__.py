"""Drills and reviews."""
