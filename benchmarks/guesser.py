"""How well a trained student who never reads the question does: python benchmarks/guesser.py [TEMPLATE...]

For each computed template, gradient-boosted trees see the options and keys of 1,500 questions, then guess 500 others.
The features are written here, apart from the cues that the bank is balanced against. Needs the `oracles` extra.
"""

import math
import re
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from quizgen.app.catalog import open_bank
from quizgen.model.records import record_of
from quizgen.questions.build import build_question

TRAINING, TESTING = 1500, 500


def numbers(text):
    return [float(Fraction(found.replace(",", ""))) for found in re.findall(r"-?\d+(?:,\d{3})*(?:[./]\d+)?", text)]


def features(texts):
    """A row for each option: how it looks, and how it stands to each of the others in order of size."""
    parts = [numbers(text) for text in texts]
    sizes = [math.prod(each) if "×" in text else sum(each) for each, text in zip(parts, texts, strict=True)]
    order = sorted(range(len(texts)), key=lambda option: (sizes[option], parts[option]))
    rows = []
    for option, (own, size) in enumerate(zip(parts, sizes, strict=True)):
        row = [size, own[0], own[-1], len(own), len(texts[option]), order.index(option), sum(n % 1 > 0 for n in own)]
        row += [own[end] % modulus for end in (0, -1) for modulus in (2, 3, 4, 5, 8, 10)]
        for other in order:
            if other != option:
                row += [sizes[other] - size, sizes[other] / (size or 0.5), parts[other][0] - own[0]]
                row += [parts[other][-1] / (own[-1] or 0.5), sum(map(float.__eq__, own, parts[other]))]
        rows.append(row)
    return rows


def score(template_id):
    template = open_bank().find(template_id)
    questions = [record_of(build_question(template, seed)) for seed in range(TRAINING + TESTING)]
    rows = np.array([features([option.text for option in question.options]) for question in questions])
    keys = np.array([[option.correct for option in question.options] for question in questions])
    with threadpool_limits(1):
        trees = HistGradientBoostingClassifier(max_iter=100, random_state=0)
        trees.fit(np.concatenate(rows[:TRAINING]), keys[:TRAINING].ravel())
        guesses = trees.decision_function(np.concatenate(rows[TRAINING:])).reshape(TESTING, -1).argmax(1)
    return keys[TRAINING:][np.arange(TESTING), guesses].mean()


if __name__ == "__main__":
    ids = [template.id for template in open_bank().select(None, sys.argv[1:]) if template.kind == "computed"]
    with ProcessPoolExecutor() as pool:
        scores = dict(zip(ids, pool.map(score, ids), strict=True))
    for name, each in sorted(scores.items(), key=lambda item: item[1]):
        print(f"{each:4.0%}  {name}")
    print(f"mean {statistics.mean(scores.values()):.1%}, worst {max(scores.values()):.1%}; chance is 25%")
