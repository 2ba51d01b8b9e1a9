"""From a template and a seed to a question."""
