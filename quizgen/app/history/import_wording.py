"""What a learner is told after importing a history."""

from quizgen.model.phrases import Phrase

ADDED = Phrase("{learner}: {added:,} added, {already_there:,} already there.")
ADDED_FROM = Phrase("{learner}: {added:,} added from '{source}', {already_there:,} already there.")
UNDER_A_NAME = Phrase(
    'To study with it, give each command `--learner "{learner}"`, or import again with `--learner default`.'
)
EMPTY = Phrase("The file is empty, so nothing was added.")
