"""Answer sheets of a printed exam as pictures, filled in as a student would.

scan = filled_sheet(folder, "3", {1: "B", 2: "AC", 3: "-12.5"}, student_id="0429")
scan.save("one.png")
save_pdf([scan, ...], "pile.pdf")
"""

from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import ImageDraw

from quizgen.exams.manifest_file import open_manifest

DPI = 150


def page_picture(folder, page, dpi=DPI):
    """`page` counts from 0, as in the manifest."""
    with closing(pdfium.PdfDocument(Path(folder, "exam.pdf"))) as document:
        return document[page].render(dpi / 72, grayscale=True).to_pil().copy()


def bubbles_for(plan, answers, student_id="", sheet=0):
    """`answers` gives labels such as "AC", or a number as text, by question number."""
    chosen = [each for each in plan.bubbles if each.label in answers.get(each.question, "")]
    for digit in plan.digits:
        text = str(answers.get(digit.question, ""))
        whole, _, decimals = text.lstrip("-").partition(".")
        columns = dict(enumerate(reversed(whole))) | {-place: each for place, each in enumerate(decimals, 1)}
        if (columns | {None: text[:1]}).get(digit.power) == digit.label:
            chosen.append(digit)
    from_left = dict(zip(range(len(plan.id_grid) // 10 - 1, -1, -1), student_id, strict=False))
    chosen += [digit for digit in plan.id_grid if from_left.get(digit.power) == digit.label]
    return [each for each in chosen if each.sheet == sheet]


def mark(picture, plan, bubble, style="fill", grey=40):
    """Styles: fill, small, tick, cross, slash, dot, around, outline, beside. A fill of grey 205 is faint."""
    scale, draw = picture.width / plan.paper[0], ImageDraw.Draw(picture)

    def at(*points):
        return [((bubble.x + x) * scale, (plan.paper[1] - bubble.y + y) * scale) for x, y in points]

    pen = round(scale)
    if radius := {"fill": 6.5, "small": 4, "dot": 1.6}.get(style):
        draw.ellipse(at((-radius, -radius), (radius, radius)), fill=grey)
    elif style == "around":
        draw.ellipse(at((-10, -9.5), (10, 9.5)), outline=grey, width=pen)
    elif style == "outline":
        draw.ellipse(at((-7.8, -7.8), (7.8, 7.8)), outline=grey, width=pen)
    else:
        strokes = {
            "slash": [((-6, 6), (6, -6))],
            "tick": [((-5, 0), (-1.5, 4.5), (6.5, -6.5))],
            "cross": [((-6, -6), (6, 6)), ((-6, 6), (6, -6))],
            "beside": [((8.5, 0), (10, 4), (12.5, -6))],
        }
        for stroke in strokes[style]:
            draw.line(at(*stroke), fill=grey, width=pen)


def filled_sheet(folder, copy, answers, student_id="", sheet=0, dpi=DPI, style="fill", grey=40):
    manifest = open_manifest(Path(folder, "manifest.json"))
    printed = manifest.copy(str(copy))
    plan = manifest.header.sheet_plan.of_size(printed.large_print)
    plan = plan.scaled(1 / plan.scale)
    picture = page_picture(folder, printed.sheet_pages[sheet], dpi)
    for bubble in bubbles_for(plan, answers, student_id, sheet):
        mark(picture, plan, bubble, style, grey)
    return picture


def cover(picture, plan, area):
    """Whites out an area, such as `plan.code`, as if it were torn off."""
    scale, top = picture.width / plan.paper[0], plan.paper[1] - area.top
    box = (area.x - 2, top - 2, area.x + area.width + 2, top + area.height + 2)
    picture.paste("white", tuple(round(edge * scale) for edge in box))
    return picture


def save_pdf(pictures, path, dpi=DPI):
    pictures[0].save(path, save_all=True, append_images=pictures[1:], resolution=dpi)
