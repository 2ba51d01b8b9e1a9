"""The former place of `exams.old_blocks`, until the manifest imports it from there."""
