import json

import pytest

from quizgen.app.banks import Selection
from quizgen.app.networks import trace_network
from quizgen.bank.registry import rules_with
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.questions.build import build_question
from quizgen.subjects.cnn import SUBJECT, layers, stacks
from quizgen.subjects.cnn.network_file import built_in_networks

BRANCHED = """\
name: Branches
input: 8 x 6 x 4
layers:
  - {type: conv, filters: 4, kernel: 3, padding: 1, name: left}
  - {type: Conv2D, filters: 4, kernel_size: [1, 5], padding: same, from: input}
  - {type: add, from: left}
  - {type: concatenate, from: [add1, input, left]}
"""


@pytest.fixture
def network_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "net.yaml"
        path.write_text(text, encoding=encoding)
        return str(path)

    return write


@pytest.mark.parametrize(
    ("name", "parameters", "giga_macs"),
    [
        ("LeNet-5", 61_706, 0.0),
        ("alexnet", 60_965_224, 0.724),
        ("vgg16", 138_357_544, 15.470),
        ("ResNet18", 11_689_512, 1.814),
        ("MobileNetV2", 3_504_872, 0.301),
    ],
)
def test_built_in_networks_have_their_published_figures(name, parameters, giga_macs):
    table = trace_network(name)
    assert (table.params, round(table.macs / 1e9, 3)) == (parameters, giga_macs)


def test_the_demos_have_the_lectures_numbers():
    windows = [layer for layer in trace_network("cnn-explainer").layers if "stride" in layer.description]
    assert [layer.output[0] for layer in windows] == [62, 60, 30, 28, 26, 13]
    assert trace_network("convnetjs").layers[0].params == 1216


def test_every_reference_network_matches(shared, network_file):
    for case in json.loads((shared / "cases" / "networks.json").read_text(encoding="utf-8")):
        table = trace_network(network_file(json.dumps(case)))
        found = {figure: getattr(table, figure) for figure in case["expect"]} | {"output": list(table.output)}
        assert found == case["expect"], case["name"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_branches_add_and_concatenate(network_file, encoding):
    table = trace_network(network_file(BRANCHED, encoding))
    assert (table.output, table.params, table.receptive_field) == ((8, 6, 12), 148 + 84, (3, 5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kernel: 3,", "kernel: 11,", r":4: layer 1, 'left' .* input of 8 × 6 × 4: .* 11 .* 10 cells"),
        (", padding: 1", "", r":6: layer 3, 'add1' .* 8 × 6 × 4 and 6 × 4 × 4"),
        ("kernel: 3,", "kernel: 3, groups: 3,", "3 groups do not divide 4 channels"),
        ("kernel: 3,", "kernel: 3, strid: 2,", "Did you mean 'stride'"),
        ("kernel: 3,", "kernel: 3, stride: 0,", "from 1 to"),
        ("kernel: 3,", "kernel: 2.5,", "whole number"),
        ("filters: 4,", "filters: 4.000,", "whole number"),
        ("kernel: 3,", "kernel: 3, rate: 2,", "no setting 'rate'"),
        ("kernel: 3,", "kernel: 3, activation: PReLU,", "has parameters"),
        ("kernel: 3,", "", "needs 'kernel'"),
        ("from: left", "from: lft", "Did you mean 'left'"),
        ("type: add, from: left", "type: dense, units: 3, name: add1", "flatten"),
        ("type: add", "type: lstm", "unknown layer type"),
        ("layers:", "layer:", "list of 'layers'"),
    ],
)
def test_a_fault_in_a_network_is_named(network_file, old, new, message):
    with pytest.raises(UserError, match=message):
        trace_network(network_file(BRANCHED.replace(old, new)))


def test_a_mistake_carries_through_a_whole_network():
    conv, pool = layers.Conv(1, (3, 3)), layers.Pool("max", (2, 2), (2, 2))
    vgg = [layer for convs in (2, 2, 3, 3, 3) for layer in (*[conv] * convs, pool)]
    assert (
        stacks.receptive_field(
            rules_with(
                SUBJECT,
            ),
            *vgg,
        )
        == 212
    )
    assert stacks.receptive_field(rules_with(SUBJECT, "pooling-doubles-field"), *vgg) == 308


@pytest.mark.parametrize("name", built_in_networks())
def test_questions_about_a_network_agree_with_its_table(name):
    table = trace_network(name)
    _, templates = Selection(network=name).open()
    assert len(templates) == 5
    # The layer table is checked in tests/keys.
    for template in (each for each in templates if each.id != "layer-table"):
        for seed in range(10):
            question = build_question(template, seed)
            rows = table.layers[question.given["first"] - 1 : question.given["last"]]
            assert table.name in plain_text(question.prompt)
            if template.id.endswith("shape"):
                assert question.answer.key.dims == rows[-1].output
            elif not template.id.endswith("field"):
                assert question.answer.key == sum(row.macs if "macs" in template.id else row.params for row in rows)


def test_commands_take_a_network_file(quizgen, network_file):
    path = network_file('{"input": [30, 20, 6], "layers": [{"type": "maxpool", "kernel": 2}]}')
    assert json.loads(quizgen("trace", path, "--json").stdout)["output"] == [15, 10, 6]
    assert "⌊(30 − 2)/2⌋ + 1 = 15" in quizgen("trace", path, "--working").stdout
    assert json.loads(quizgen("generate", "-n", 1, "--network", path, "--json").stdout)["answer"] == "15 × 10 × 6"
    drilled = quizgen("drill", "-n", 1, "--network", path, "--json", stdin="15x10x6\n").stdout
    assert json.loads(drilled.splitlines()[-1])["correct"]
    assert "lenet-5" in quizgen("trace", "nonet", status=1).stderr


def test_a_receptive_field_that_was_lost_does_not_come_back(network_file):
    layers = "[{type: conv, filters: 2, kernel: 3}, {type: gap}, {type: conv, filters: 2, kernel: 1}]"
    table = trace_network(str(network_file(f"input: 8 x 8 x 1\nlayers: {layers}")))
    assert [row.receptive_field for row in table.layers] == [3, None, None]


PYTORCH = """\
input: [3, 32, 32]
layers: [{type: Conv2d, out_channels: 16, kernel_size: 3, padding: 1}, {type: MaxPool2d, kernel_size: 2}, Flatten,
  {type: Linear, out_features: 10}]
"""


@pytest.mark.parametrize("shape", ["3, 32, 32", "1, 28, 20", "64, 56, 56", "16, 32, 24"])
def test_an_input_that_may_be_channels_first_must_say(network_file, shape):
    with pytest.raises(UserError, match=r":1: .*data_format: channels_first"):
        trace_network(network_file(PYTORCH.replace("3, 32, 32", shape)))


@pytest.mark.parametrize(
    ("order", "parameters"), [("channels_first", 41_418), ("NCHW", 41_418), ("channels_last", 7194)]
)
def test_a_stated_order_is_followed(network_file, order, parameters):
    assert trace_network(network_file(f"data_format: {order}\n{PYTORCH}")).params == parameters


@pytest.mark.parametrize("kind", ["convtranspose", "conv"])
def test_sizes_that_explode_are_refused(quizgen, network_file, kind):
    layer = {"type": kind, "filters": 1, "kernel": 3, "stride": 10**7, "padding": "same"}
    path = network_file(json.dumps({"input": [8, 8, 1], "layers": [layer] * 700}))
    assert "limit of 1,000,000,000,000" in quizgen("trace", path, "--json", status=1).stderr
