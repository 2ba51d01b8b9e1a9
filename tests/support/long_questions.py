"""A bank with a table, a question with an open part and a lone open question, whose keys are fixed."""

from pathlib import Path

BANKS = Path(__file__).parents[1] / "banks"
TOWER = """---
id: tower
given:
  first: 10
steps:
  floors: FLOORS
  for floor in floors:
    height: previous(height, first) + 3
    paint: height * 2
skills: {height: adding, paint: doubling}
mistakes:
  tripled: {paint: height * 3}
---
# Question
A tower stands {{ first }} m up. Each floor adds 3 m, and takes twice its height in paint.

| Floor | Height | Paint |
|---|---|---|
{% for floor in floors %}
| F{{ floor }} | {{ height | blank }} | {{ paint | blank }} |
{% endfor %}

# Hints: paint
> Double {{ height }}.

# Mistake: tripled
Twice, and not three times.
"""
SQUARE = """---
id: square
given:
  n: 4
steps:
  area: n * n
---
# Question
A square has sides of {{ n }}.

# Part: area
What is its area?

# Part: why
Why?

# Rubric: why
- 1: Speaks of rows
- 2: Multiplies

# Answer: why
It has {{ n }} rows of {{ n }}.
"""
SKY = (
    "---\nid: sky\n---\n# Question\nWhy is the sky blue?\n\n# Rubric\n- 1: Scattering\n\n# Answer\nAir scatters blue.\n"
)
PLAIN = "---\nid: {id}\ngiven: {{n: 'integer(1, 99)'}}\nanswer: n\n---\nFor {id}, copy {{{{ n }}}}.\n"


def write_bank(folder, floors=3):
    folder.mkdir(exist_ok=True)
    texts = {"tower": TOWER.replace("FLOORS", str(list(range(1, floors + 1)))), "square": SQUARE, "sky": SKY}
    for id, text in (texts | {id: PLAIN.format(id=id) for id in ("adding", "doubling")}).items():
        (folder / f"{id}.md").write_text(text, encoding="utf-8")
    return folder


def tower(floors=3, times=2):
    """A response in which the paint is that many times the height."""
    heights = {floor: 10 + 3 * floor for floor in range(1, floors + 1)}
    return {
        f"{column}_{floor}": str(value)
        for floor, height in heights.items()
        for column, value in (("height", height), ("paint", times * height))
    }
