"""Content blocks on paper."""
