"""A learner's progress, and moving their answers between databases."""
