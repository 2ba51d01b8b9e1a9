"""A student's own picks are told from the key, in the class report and in their feedback."""

import re

from quizgen.render.pdf import feedback

SEVERAL = 'title = "Quiz"\ncopies = 12\n[[section]]\nquestions = 1\nform = "several"\n'


def test_feedback_fills_the_students_option_and_ticks_the_key(exam, monkeypatch):
    drawn, option_rows = [], feedback.option_rows

    def noting(layout, options, width, filled, **more):
        drawn.append((tuple(filled), tuple(more["ticked"])))
        return option_rows(layout, options, width, filled, **more)

    monkeypatch.setattr(feedback, "option_rows", noting)
    exam.grade(exam.table((1, "", exam.right(1) | {1: exam.wrong(1, 1)})))
    assert drawn == [((exam.wrong(1, 1),), (exam.right(1)[1],))]


def test_the_report_colours_only_the_wrong_picks(make_exam):
    exam = make_exam(blueprint=SEVERAL)
    every = {copy: "".join(option["label"] for option in exam.questions(copy)[0]["options"]) for copy in exam.copies}
    exam.grade(exam.table(*[(copy, "", {1: labels}) for copy, labels in every.items()]))
    page = (exam.folder / "report.html").read_text(encoding="utf-8")
    copy, red = re.search(r"Example: copy\D*(\d+).*?Picked wrongly(.*?)Picked rightly", page, re.DOTALL).groups()
    assert red.count("<p") == len(every[copy]) - len(exam.right(copy)[1])
