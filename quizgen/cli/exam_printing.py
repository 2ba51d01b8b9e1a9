"""What whoever prints and staples an exam needs to know."""

from collections.abc import Sequence

from quizgen.exams.print.stacks import Stack
from quizgen.exams.set.plan import Plan
from quizgen.model.phrases import Message


def printing_advice(plan: Plan, stacks: Sequence[Stack]) -> list[Message]:
    """How long the copies are, where each group lies, and on how many sides to print."""
    two_sided, lines = plan.blueprint.sides == 2, []
    for stack in stacks:
        kind = stack.kind
        pages = Message("{count:,} page", "{count:,} pages", count=stack.pages_each)
        if len(stacks) == 1:
            lines.append(Message("Each copy has {pages}.", pages=pages))
            continue
        lines.append(
            Message(
                "{group}: {count} copy of {pages}, on pages {first}-{last} of exam.pdf.",
                "{group}: {count:,} copies, {pages} each, on pages {first}-{last} of exam.pdf.",
                group=Message("{lang}, large print", lang=kind.lang) if kind.large_print else kind.lang,
                count=stack.copies,
                pages=pages,
                first=stack.start + 1,
                last=stack.end,
            )
        )
    if not two_sided:
        lines.append(Message("Print on one side only."))
    elif any(plan.sheets.of_size(stack.kind.large_print).sheets > 1 for stack in stacks):
        lines.append(Message("Printed on both sides, some answer sheets are back to back: scan both sides."))
    return lines
