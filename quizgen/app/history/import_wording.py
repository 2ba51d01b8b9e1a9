"""What a learner is told after importing a history."""

from quizgen.model.phrases import Phrase

ADDED = Phrase(
    en="{learner}: {added:,} added, {already_there:,} already there.",
    ar="سجل {learner}: أُضيف {added:,}، والموجود من قبل {already_there:,}.",
)
ADDED_FROM = Phrase(
    en="{learner}: {added:,} added from '{source}', {already_there:,} already there.",
    ar="سجل {learner}: أُضيف {added:,} من «{source}»، والموجود من قبل {already_there:,}.",
)
UNDER_A_NAME = Phrase(
    en='To study with it, give each command `--learner "{learner}"`, or import again with `--learner default`.',
    ar='للدراسة به أضف `--learner "{learner}"` إلى كل أمر، أو استورده مرة أخرى مع `--learner default`.',
)
EMPTY = Phrase(en="The file is empty, so nothing was added.", ar="الملف فارغ، فلم يُضَف شيء.")
