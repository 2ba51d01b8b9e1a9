"""The CNN bank's gaps and its select-all, against PyTorch, and their place in an exam."""

import json

from quizgen.app.banks import open_bank
from quizgen.questions.build import build_question

TEMPLATES = {template.id: template for template in open_bank().templates}


def test_the_gaps_agree_with_a_real_pooling_layer(oracle):
    torch = oracle("torch")
    for seed in range(20):
        question = build_question(TEMPLATES["pooling-in-gaps"], seed)
        rule, side, c, f = (question.given[name] for name in ("rule", "side", "c", "f"))
        layer = (torch.nn.MaxPool2d if rule == "max" else torch.nn.AvgPool2d)(f, f)
        depth, _, width = layer(torch.zeros(c, side * f, side * f)).shape
        kept = "largest value" if rule == "max" else "mean"
        assert question.keys == {"kept": kept, "width": width, "depth": depth, "learned": len([*layer.parameters()])}


def test_the_right_changes_are_those_that_add_parameters(oracle):
    torch = oracle("torch")

    def count(**change):
        settings = {"in_channels": 1, "out_channels": 16, "kernel_size": 3, "stride": 2, "bias": False} | change
        return sum(each.numel() for each in torch.nn.Conv2d(**settings).parameters())

    changes = {
        "32 filters": {"out_channels": 32},
        "5 × 5": {"kernel_size": 5},
        "colour": {"in_channels": 3},
        "a bias": {"bias": True},
        "stride": {"stride": 1},
        "Padding": {"padding": 1},
    }
    for statement in TEMPLATES["what-adds-parameters"].statements.values():
        change = next((change for words, change in changes.items() if words in statement.text("en")), {})
        assert (count(**change) > count()) == (statement.mistake is None)


def test_the_default_exam_has_only_questions_with_one_right_option(quizgen):
    preview = quizgen("exam", "-n", 66, "--seed", 1, "--preview", "--json").stdout
    assert {question["form"] for question in json.loads(preview)["questions"]} == {"single"}
