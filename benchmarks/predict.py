"""The learner model's chance of each answer in a log, before it sees it: python benchmarks/predict.py LOG.csv

The columns are learner, skill, time (ISO) and correct (0 or 1), in time order. Answers count as typed, and no learner's
answers inform another's. One probability a row goes to stdout, and log losses to stderr. The target, on the algebra log
in docs/measurements.md, is 0.567 for the first answer to a skill on a later day.
"""

import argparse
import csv
import sys
from collections import defaultdict
from datetime import datetime
from math import log
from pathlib import Path
from statistics import fmean

from quizgen.learning.days import study_day
from quizgen.learning.knowledge import Knowledge, practise, predict

VERDICTS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}


def read_log(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="", skipinitialspace=True)
        for row in rows:
            try:
                day = study_day(datetime.fromisoformat(row["time"].strip()))
                yield row["learner"], row["skill"], day, VERDICTS[row["correct"].strip().lower()]
            except (KeyError, ValueError):
                sys.exit(f"{path}, line {rows.line_num}: expected learner, skill, time (ISO) and correct (0 or 1).")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    try:
        rows = list(read_log(parser.parse_args().log))
    except (OSError, UnicodeDecodeError) as error:
        sys.exit(f"Cannot read the log: {error}")
    learners, losses = defaultdict(Knowledge), defaultdict(list)
    for learner, skill, day, correct in rows:
        knowledge = learners[learner]
        chance = predict(knowledge, skill, day)
        print(f"{chance:.6f}")
        loss = -log(chance if correct else 1 - chance)
        losses["all answers"].append(loss)
        if skill in knowledge.skills and day > knowledge.skills[skill].last_day:
            losses["first answers on a later day"].append(loss)
        practise(knowledge, skill, "", day, correct)
    for name, values in losses.items():
        print(f"log loss {fmean(values):.4f} on {len(values):,} rows: {name}", file=sys.stderr)


if __name__ == "__main__":
    main()
