from collections import Counter
from contextlib import closing

from quizgen.app.banks import open_bank
from quizgen.app.study.learner import Learner
from quizgen.exams.mock.composition import composition_of
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.slots import draw_outline
from quizgen.store.database import Database

BANK = open_bank()


def composed_of(templates, tmp_path):
    with closing(Database(str(tmp_path / "history.db"))) as database:
        return composition_of(Learner(database, None, BANK, templates))


def test_the_sample_papers_have_the_topics_of_real_exams(tmp_path):
    found = composed_of(BANK.templates, tmp_path)
    assert found.questions == 10
    assert round(sum(each.chance for each in found.candidates), 6) == 10
    assert not BANK.course.beyond & {each.template.id for each in found.candidates}
    # A mock also has the kinds that a printed default exam leaves out.
    outlines = [draw_outline(Blueprint(), BANK, seed, studied=([BANK.templates], BANK.course)) for seed in range(30)]
    real = Counter(template.topic for _, templates in outlines for template in templates)
    for topic, count in real.items():
        assert abs(sum(each.chance for each in found.candidates if each.template.topic == topic) - count / 30) < 0.4


def test_someone_who_studies_only_beyond_the_course_is_examined_on_that(tmp_path):
    assert composed_of(BANK.within(units=["beyond"]), tmp_path).questions == 10


def test_nothing_open_makes_no_paper(tmp_path):
    assert composed_of([], tmp_path).questions == 0
