"""Cropping marks from their scans when they come under review. Clear marks are not pictured when first read."""

from pathlib import Path

from msgspec.structs import replace

from quizgen.exams.decide.responses import readings_of
from quizgen.exams.gradebook.readings import ID, NAME, WHOLE_PAGE, Reading, Source
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.read.scans import read_sheet, source_digest
from quizgen.exams.score.grades import Assessment
from quizgen.scan.readings import PageRef


def crop_disputes(book: Gradebook, assessment: Assessment) -> bool:
    """Gives whether the gradebook changed."""
    open_items = {item.name for item in assessment.review if item.kind in ("answer", "page")}
    wanted: dict[str, list[int]] = {}
    asked_whose = open_items | {each.name for paper in assessment.papers if paper.problem for _, each in paper.found}
    for source in book.sources.values():
        for each in source.readings:
            # A sheet without an id grid has no picture of the name, or else the picture of its head for one.
            has_grid = each.pictures.get(NAME) not in (None, each.pictures.get(WHOLE_PAGE))
            if each.name in asked_whose and has_grid and ID not in each.pictures:
                wanted[each.name] = [ID]
    for paper in assessment.papers:
        for number in book.exam.forms:
            if f"{paper.name}-q{number}" in open_items:
                for each in readings_of(paper, number):
                    if each.page is not None and number not in each.pictures:
                        wanted.setdefault(each.name, []).append(number)

    def pictured(source: Source, reading: Reading) -> Reading:
        if reading.name not in wanted or reading.page is None:
            return reading
        page = PageRef(source.path, reading.page, source.pages)
        scanned = read_sheet(book.exam.manifest, page, wanted[reading.name])
        every = (*scanned.answers, scanned.student_id)
        crops = {marks.question: book.add_crop(marks.picture) for marks in every if marks and marks.picture}
        return replace(reading, pictures=reading.pictures | crops)

    sources = [
        source
        for source in book.sources.values()
        if any(each.name in wanted for each in source.readings)
        and Path(source.path).is_file()
        and source_digest(Path(source.path)) == source.digest
    ]
    for source in sources:
        book.put_source(replace(source, readings=tuple([pictured(source, each) for each in source.readings])))
    return bool(sources)
