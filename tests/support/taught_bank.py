"""A small bank with steps, hints and lessons."""

FENCE = """---
id: fence
given:
  gaps: integer(11, 90)
  price: integer(3, 9)
steps:
  posts: gaps + 1
  wood: posts * price
  total: wood + 7
answer: total
skills: {posts: [add-a, add-b]}
mistakes:
  no-end-post: {posts: gaps}
---
# Question
A fence has {{ gaps }} gaps. A post costs {{ price }}, and delivery 7. What does it cost?

# Step: posts
How many posts are there?
> Both ends have a post.
> `{{ gaps }} + 1`

# Step: wood
What do the posts cost?
> Multiply.
> `{{ posts }} × {{ price }}`

# Step: total
And with delivery?
> `{{ wood }} + 7`

# Solution
It comes to {{ answer }}.

# Mistake: no-end-post
Left out the end post

There is one more post than there are gaps.
"""
SUM = """---
id: {id}
given:
  n: integer(1, 99)
answer: n + 1
---
# Question
For {id}: what follows {{{{ n }}}}?
"""
LESSON = "---\nlesson: {id}\n---\n# Title\nAll about {id}\n\n# Idea\nThe idea of {id}.\n"
SUMS = {"first": ["add-a", "add-b", "add-c"], "second": ["add-d", "add-e"], "third": ["add-f"]}


def write_bank(folder):
    templates = {("fences", "fence"): FENCE}
    templates |= {(topic, id): SUM.format(id=id) for topic, ids in SUMS.items() for id in ids}
    for (topic, id), text in templates.items():
        (folder / topic).mkdir(parents=True, exist_ok=True)
        (folder / topic / f"{id}.md").write_text(text, encoding="utf-8")
        (folder / topic / f"{id}.lesson.md").write_text(LESSON.format(id=id), encoding="utf-8")
    return folder
