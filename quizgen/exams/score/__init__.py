"""Scoring each paper, and amending how that is done."""
