"""Extra time in a class list."""

import pytest

from quizgen.exams.timing import ExtraTime
from quizgen.formats.roster import read_roster
from quizgen.model.errors import UserError

QUARTER, HALF, FIFTEEN = ExtraTime(percent=25), ExtraTime(percent=50), ExtraTime(minutes=15)


def read(tmp_path, header, cell):
    (path := tmp_path / "class.csv").write_text(f'id,name,{header}\n1,Ana Ruiz,"{cell}"\n2,Li Wei,\n', encoding="utf-8")
    roster = read_roster(path)
    assert roster.people[1].extra_time is None
    return roster.people[0], " ".join(map(str, roster.skipped))


@pytest.mark.parametrize(
    ("header", "cells", "meant"),
    [
        ("Extra time", "25%|+25 %|1.25|1,25|x1.25|25% extra time|15 min per hour|٢٥٪", QUARTER),
        ("Extended Time", "1.5x|1.5×|1.5|time and a half|50 percent", HALF),
        ("extra_time", "+15 min|15 minutes|15m|0:15|١٥ دقيقة", FIFTEEN),
        ("Extra time", "no|0|0%|-|N/A|1.0|1x|0 min", None),
        ("Extra time (%)", "25", QUARTER),
        ("Extra time %", "50", HALF),
        ("Extra minutes", "15", FIFTEEN),
        ("Extra time (hours)", "0.25", FIFTEEN),
        ("الوقت الإضافي", "25%", QUARTER),
        ("Accommodations", "Large print; extra time 25%|25% extra time, room 12|1.25x time|Extra time, 25%", QUARTER),
        ("Accommodations", "time and a half and large print|1.5x|Extended time (1.5x)", HALF),
        ("Accommodations", "large print 150%|10 min rest breaks|no extra time|room 25", None),
    ],
)
def test_the_ways_to_write_it(tmp_path, header, cells, meant):
    for cell in cells.split("|"):
        person, notes = read(tmp_path, header, cell)
        assert (cell, person.extra_time, notes) == (cell, meant, "")
        assert person.large_print == ("large print" in cell.lower())


def test_what_is_assumed_is_reported(tmp_path):
    person, notes = read(tmp_path, "Extra time", "15")
    assert person.extra_time == FIFTEEN and "row 2: the extra time '15' is taken as minutes" in notes
    person, notes = read(tmp_path, "Extra time", "yes")
    assert person.extra_time == ExtraTime() and "row 2 does not say how much" in notes


@pytest.mark.parametrize("cell", ["25", "0.25", "150%", "1", "-15", "-15%", "ask Dana", "9x", "5000 min", "0.5x", "?"])
def test_what_could_mean_two_things_is_refused(tmp_path, cell):
    with pytest.raises(UserError, match="row 2: cannot tell how much extra time"):
        read(tmp_path, "Extra time", cell)


def test_the_total_is_rounded_up():
    assert [each.total(50) for each in (QUARTER, ExtraTime(percent=10), FIFTEEN, ExtraTime())] == [63, 55, 65, None]
    assert QUARTER.total(None) is None
