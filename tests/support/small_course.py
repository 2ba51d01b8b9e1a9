"""A bank of two skills with lessons and steps, whose keys can be worked out from the page."""

TILES = """---
id: tiles
given:
  a: integer(1100, 1900)
  b: integer(21, 49)
steps:
  side: a + b
  doubled: 2 * side
answer: doubled + 7
mistakes:
  subtracted:
    side: a - b
---
# Question
Add {{ a }} and {{ b }} then double it and add seven.

# Step: side
What is the sum?
> Sums add.
> `{{ a }} + {{ b }}`

# Step: doubled
What is twice that?
> Twice is times two.
> `2 × {{ side }}`

# Step: answer
And the total?
> `{{ doubled }} + 7`

# Mistake: subtracted
That is the difference.

# Solution
It comes to {{ answer }}.
"""
FLIP = """---
id: flip
given:
  a: integer(2, 90)
steps:
  size: shape(2, 2, a)
  table: grid([[a, 1], [2, -a]])
answer: a + 3
---
# Question
Start from {{ a }} and add three.

# Step: size
Which shape?

# Step: table
Which grid?

# Step: answer
Which number?
"""
LESSON = "---\nlesson: {skill}\n---\n# Title\nAll about {skill}\n\n# Idea\nThe idea of {skill}.\n\n## ar\nفكرة الدرس.\n"


def write_course(folder):
    for topic, skill, text in (("sums", "tiles", TILES), ("tables", "flip", FLIP)):
        (folder / topic).mkdir(parents=True)
        (folder / topic / f"{skill}.md").write_text(text, encoding="utf-8")
        (folder / topic / f"{skill}.lesson.md").write_text(LESSON.format(skill=skill), encoding="utf-8")
    return folder
