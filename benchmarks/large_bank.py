"""The first drill question with a bank of 2,000 templates, beside the built-in bank: python benchmarks/large_bank.py

The large bank is the built-in templates, copied under new ids and skills. The target is at most 1.5 times the wait.
"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import first_question

from quizgen.app.banks import open_bank

TEMPLATES, RUNS, TARGET = 2000, 9, 1.5


def write_large_bank(folder):
    originals = open_bank().templates
    for number in range(TEMPLATES):
        lap, place = divmod(number, len(originals))
        template = originals[place]
        text = re.sub(r"^(id|skill): .*", rf"\g<0>-{lap}", template.path.read_text(encoding="utf-8"), flags=re.M)
        text = re.sub(
            r"^prerequisites: .*",
            lambda line, lap=lap: re.sub(r"(?<=\w)(?=[,\]])", f"-{lap}", line[0]),
            text,
            flags=re.M,
        )
        path = folder / f"{template.topic}-{lap}" / template.path.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main():
    with tempfile.TemporaryDirectory() as name:
        write_large_bank(Path(name, "bank"))
        times = [
            [
                first_question(f"{name}/{len(bank)}.db", "--json", *bank).wall
                for bank in ((), ("--bank", f"{name}/bank"))
            ]
            for _ in range(RUNS)
        ]
    usual, large = map(statistics.median, zip(*times, strict=True))
    print(f"built in {usual * 1000:.0f} ms, {TEMPLATES:,} templates {large * 1000:.0f} ms: {large / usual:.2f} times")
    sys.exit(large / usual > TARGET)


if __name__ == "__main__":
    main()
