"""The keys of the CNN problems in parts, against PyTorch's own layers and gradients."""

import re

import pytest

from quizgen.app.banks import Selection, open_bank
from quizgen.model.blanks import tables_in
from quizgen.model.content import plain_spans
from quizgen.model.values import Grid, Shape
from quizgen.questions.build import build_question

TEMPLATES = {template.id: template for template in open_bank().templates}


@pytest.fixture(scope="module")
def torch(oracle):
    module = oracle("torch")
    module.set_num_threads(1)
    return module


def draws(name, count=40):
    questions = [build_question(TEMPLATES[name], seed) for seed in range(count)]
    return [(question.given, question.keys) for question in questions]


def size_of(module):
    return sum(each.numel() for each in module.parameters())


def shape_of(tensor):
    return tensor.shape[1] if tensor.dim() == 2 else Shape((*tensor.shape[2:], tensor.shape[1]))


def tensor_of(torch, grid):
    return torch.tensor(grid.rows, dtype=torch.float64)[None, None]


def grid_of(tensor):
    return Grid(tuple(map(tuple, tensor[0, 0].tolist())))


def printed_layer(nn, name, settings, tensor):
    """The layer that a row describes. Its kind leads the settings, unless the name says it."""
    kinds = r"conv|dense|max ?pool|average pool|avgpool|flatten|batch ?norm"
    kind = (re.match(kinds, settings) or re.match(kinds, name))[0].replace(" ", "")

    def number(pattern, default=None):
        return int(found[1].replace(",", "")) if (found := re.search(pattern, settings)) else default

    window = number(r"(\d+)×"), number(r"stride (\d+)"), number(r"padding (\d+)")
    channels, bias = tensor.shape[1], "no bias" not in settings
    if kind == "conv":
        return nn.Conv2d(channels, number(r"([\d,]+) filter"), *window, groups=number(r"(\d+) groups", 1), bias=bias)
    if kind == "dense":
        return nn.Linear(channels, number(r"([\d,]+) unit"), bias)
    if kind.endswith("pool"):
        return (nn.MaxPool2d if kind == "maxpool" else nn.AvgPool2d)(*window, ceil_mode="ceil" in settings)
    return {"flatten": nn.Flatten(), "batchnorm": nn.BatchNorm2d(channels).eval()}[kind]


def check_layer_table(torch, question):
    height, width, channels = map(
        int, re.search(r"(\d+) × (\d+) × (\d+)", plain_spans(question.prompt[0].spans)).groups()
    )
    (table,) = tables_in(question.prompt)
    with torch.device("meta"):
        tensor = torch.zeros(1, channels, height, width)
        for name, settings, (output,), (count,) in table.rows:
            layer = printed_layer(torch.nn, plain_spans(name), plain_spans(settings), tensor)
            tensor = layer(tensor)
            assert (question.keys[output.text], question.keys[count.text]) == (shape_of(tensor), size_of(layer))


def test_a_drawn_layer_table(torch):
    for seed in range(60):
        check_layer_table(torch, build_question(TEMPLATES["layer-table"], seed))


@pytest.mark.parametrize(
    "network", ["convnetjs", "cnn-explainer", "lenet-5", "alexnet", "vgg-16", "resnet-18", "mobilenet-v2"]
)
def test_the_layer_table_of_a_real_network(torch, network):
    (template,) = Selection(templates=["layer-table"], network=network).open()[1]
    question = build_question(template, 0)
    check_layer_table(torch, question)
    assert 8 <= len(question.parts) <= 16
    assert build_question(template, 1).wording == question.wording


def test_a_conv_block(torch):
    count_flops = pytest.importorskip("torch.utils.flop_counter").FlopCounterMode
    for given, keys in draws("conv-block-budget"):
        layer = torch.nn.Conv2d(given["c"], given["k"], given["f"], given["s"], given["p"])
        with count_flops(display=False) as counter:
            output = layer(torch.zeros(1, given["c"], given["n"], given["n"]))
        assert keys == {
            "output": shape_of(output),
            "weights": layer.weight.numel(),
            "count": size_of(layer),
            "cost": counter.get_total_flops() // 2,
            "pooled": shape_of(torch.nn.MaxPool2d(2)(output)),
        }


def test_dense_or_conv(torch):
    for given, keys in draws("dense-or-conv-layer"):
        inputs, more = (
            torch.zeros(given["c"], side, side).numel() for side in (given["n"], given["n"] * given["scale"])
        )
        assert keys == {
            "inputs": inputs,
            "in_dense": size_of(torch.nn.Linear(inputs, given["u"], device="meta")),
            "in_conv": size_of(torch.nn.Conv2d(given["c"], given["u"], given["f"])),
            "in_larger": size_of(torch.nn.Linear(more, given["u"], device="meta")),
        }


def test_a_stack_or_a_large_kernel(torch):
    nn = torch.nn
    for given, keys in draws("stack-or-large-kernel"):
        c, f = given["c"], given["f"]
        stack = nn.Sequential(*[nn.Conv2d(c, c, f, padding="same", bias=False) for _ in range(given["layers"])])
        image = torch.zeros(1, c, 16, 16, requires_grad=True)
        stack(image)[0, 0, 8, 8].backward()
        field = int(image.grad.abs().sum((0, 1, 2)).count_nonzero())
        large = size_of(nn.Conv2d(c, c, field, bias=False, device="meta"))
        assert keys == {"field": field, "in_stack": size_of(stack), "in_large": large, "saving": large - size_of(stack)}


def test_convolve_relu_and_pool(torch):
    functions = torch.nn.functional
    for given, keys in draws("convolve-relu-pool"):
        convolved = functions.conv2d(tensor_of(torch, given["x"]), tensor_of(torch, given["w"])) + given["b"]
        stages = convolved, convolved.relu(), functions.max_pool2d(convolved.relu(), 2)
        assert list(keys.values()) == list(map(grid_of, stages))


def test_only_one_padding_and_one_stride_meet_the_targets(torch):
    for given, keys in draws("choose-padding-and-stride"):
        c, k, f, target = (given[name] for name in ("c", "k", "f", "target"))
        image = torch.zeros(1, c, *[target * given["shrink"]] * 2)

        def layer(stride, padding, channels=c, k=k, f=f):
            return torch.nn.Conv2d(channels, k, f, stride, padding)

        (padding,) = [each for each in range(6) if layer(1, each)(image).shape[2:] == image.shape[2:]]
        (stride,) = [each for each in range(1, 8) if layer(each, padding)(image).shape[3] == target]
        output = layer(stride, padding)(image)
        assert size_of(layer(1, padding)) == size_of(layer(stride, padding))
        assert keys == {
            "padding": padding,
            "stride": stride,
            "second": layer(stride, padding, k)(output).shape[3],
            "count": size_of(layer(stride, padding)),
            "times": layer(1, padding)(image).numel() / output.numel(),
            "change": "unchanged",
        }


def test_gradients_through_pooling(torch):
    functions = torch.nn.functional
    for given, keys in draws("pooling-backward-pass"):
        x, arriving = (
            tensor_of(torch, given["x"]).requires_grad_(),
            tensor_of(torch, Grid(((given["ga"], given["gb"]),))),
        )
        gradients = [
            torch.autograd.grad(pool(x, 2), x, arriving)[0] for pool in (functions.max_pool2d, functions.avg_pool2d)
        ]
        assert list(keys.values()) == list(map(grid_of, (functions.max_pool2d(x, 2), *gradients)))
