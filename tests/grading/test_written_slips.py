"""Answers on paper that a screen would have refused, or that no known mistake gives."""

PRIMES = "\n- [ ] 51\n- [ ] 57\n- [ ] 91\n"


def graded(exam, header, *rows):
    path = exam.folder.parent / "typed.csv"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    exam.grade(path)
    return exam.scores()


def test_none_of_these_is_read_alike_in_a_part_and_for_the_sheet(make_exam, tmp_path):
    (bank := tmp_path / "bank").mkdir()
    (bank / "whole.md").write_text(f"---\nid: whole\nseveral: any\n---\nWhich are prime?\n{PRIMES}", encoding="utf-8")
    (bank / "part.md").write_text(
        "---\nid: part\nsteps:\n  sum: 1 + 1\nseveral: {primes: any}\n---\nCount.\n"
        f"# Part: sum\nWhat is 1 + 1?\n# Part: primes\nWhich are prime?\n{PRIMES}",
        encoding="utf-8",
    )
    exam = make_exam("--bank", bank, "--copies", 4, blueprint='[[section]]\nask = ["whole", "part"]')
    rows = [f"{copy},{text},2,{text}" for copy, text in enumerate(("D", "none", "None of these", "AD"), 1)]
    assert graded(exam, "copy,whole,part.sum,part.primes", *rows) == {"1": "3", "2": "3", "3": "3", "4": "1"}


def test_the_cost_follows_from_an_output_that_is_not_square(make_exam):
    exam = make_exam("--template", "conv-block-budget", "-n", 1)
    given = exam.questions(1)[0]["given"]
    filters, weights = given["k"], given["f"] ** 2 * given["c"] * given["k"]
    row = f"1,14x22x{filters},{weights},{weights + filters},{weights * 14 * 22},7x11x{filters}"
    assert graded(exam, "copy,Q1a,Q1b,Q1c,Q1d,Q1e", row) == {"1": "5"}


def test_an_order_with_a_number_written_twice_keeps_its_share(make_exam):
    exam = make_exam("--template", "order-the-features", "-n", 1)
    key = exam.questions(1)[0]["answer"].split()
    # Three of the five stand, and each of the other two costs two shares.
    assert graded(exam, "copy,Q1", "1," + " ".join([*key[:4], key[3]])) == {"1": "0.4"}
