"""Finished choice questions a second, over the whole bank: python benchmarks/questions.py

The target is 3,000. The floor beside it, a fixed piece of plain Python, lets runs on different machines be compared.
"""

import time

from quizgen.app.banks import open_bank
from quizgen.model.languages import LANGUAGES
from quizgen.model.seeds import random_seed
from quizgen.questions.build import build_question

TARGET = 3000
EACH = 200


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    templates, first = open_bank().templates, random_seed()
    floor = seconds(lambda: [str(number * number) for number in range(1_000_000)]) / 1_000_000
    for lang in LANGUAGES:
        costs = {}
        for template in templates:
            # Timed from a cold start: compiling the template is part of the cost.
            def draw(template=template, lang=lang):
                for seed in range(first, first + EACH):
                    build_question(template, seed, lang)

            costs[template.id] = seconds(draw) / EACH
        mean = sum(costs.values()) / len(costs)
        print(
            f"{lang}: {1 / mean:,.0f} a second, {1 / mean / TARGET:.2f} of the target, {mean / floor:,.0f} floors each"
        )
        slowest = sorted(costs, key=costs.get, reverse=True)[:8]
        print("    slowest: " + ", ".join(f"{name} {costs[name] * 1e6:,.0f} µs" for name in slowest))


if __name__ == "__main__":
    main()
