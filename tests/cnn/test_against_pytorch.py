"""Our arithmetic against real PyTorch layers, on seeded random configurations."""

import random

import pytest

from quizgen.model.values import Shape, grid_of
from quizgen.subjects.cnn import convolution, layers, stacks, windows
from quizgen.subjects.cnn.rules import RIGHT


@pytest.fixture(scope="module")
def torch(oracle):
    module = oracle("torch")
    module.set_num_threads(1)
    return module


def random_layer(nn, rng, channels):
    """One layer as we describe it and as PyTorch builds it."""

    def pair(low, high):
        return rng.randint(low, high), rng.randint(low, high)

    kind = rng.choice(["conv", "conv", "same", "transposed", "max", "average", "norm", "global"])
    kernel, stride, padding, dilation = pair(1, 5), pair(1, 3), pair(0, 3), pair(1, 3)
    groups = rng.choice([each for each in range(1, channels + 1) if channels % each == 0])
    filters, bias = groups * rng.randint(1, 3), rng.random() < 0.5
    if kind in ("conv", "same"):
        settings = (kernel, *((stride, padding) if kind == "conv" else ((1, 1), "same")), dilation, groups, bias)
        return layers.Conv(filters, *settings), nn.Conv2d(channels, filters, *settings)
    if kind == "transposed":
        extra = tuple(rng.randrange(step) for step in stride)
        theirs = nn.ConvTranspose2d(channels, filters, kernel, stride, padding, extra, groups, bias, dilation)
        return layers.ConvTranspose(filters, kernel, stride, padding, dilation, groups, bias, extra), theirs
    if kind in ("max", "average"):
        padding, ceil = tuple(rng.randint(0, side // 2) for side in kernel), rng.random() < 0.5
        theirs = (nn.MaxPool2d if kind == "max" else nn.AvgPool2d)(kernel, stride, padding, ceil_mode=ceil)
        return layers.Pool(kind, kernel, stride, padding, ceil), theirs
    if kind == "norm":
        return layers.BatchNorm(), nn.BatchNorm2d(channels).eval()
    return layers.GlobalPool(), nn.AdaptiveAvgPool2d(1)


@pytest.mark.filterwarnings("ignore:Using padding='same'")
def test_shapes_parameters_and_macs(torch):
    rng, compared, refused = random.Random(1), 0, 0
    count_flops = pytest.importorskip("torch.utils.flop_counter").FlopCounterMode
    while compared < 5000:
        shape = Shape((rng.randint(1, 20), rng.randint(1, 20), rng.randint(1, 6)))
        ours, theirs = random_layer(torch.nn, rng, shape.channels)
        try:
            with torch.no_grad():
                tensor = torch.zeros(1, shape.channels, shape.height, shape.width)
                _, channels, height, width = theirs(tensor).shape
        except RuntimeError:
            height = width = 0
        if not height * width:
            with pytest.raises(layers.DoesNotFit):
                stacks.output_shape(RIGHT, shape, ours)
            refused += 1
            continue
        stack, model = [ours], torch.nn.Sequential(theirs)
        assert stacks.output_shape(RIGHT, shape, ours) == Shape((height, width, channels)), (shape, ours)
        if rng.random() < 0.2:
            stack += [layers.Flatten(), layers.Dense(units := rng.randint(1, 9), bias := rng.random() < 0.5)]
            model.extend([torch.nn.Flatten(), torch.nn.Linear(height * width * channels, units, bias)])
        assert stacks.parameters(RIGHT, shape, *stack) == sum(p.numel() for p in model.parameters()), (shape, stack)
        if compared % 10 == 0:
            with count_flops(display=False) as counter, torch.no_grad():
                model(tensor)
            assert 2 * stacks.macs(RIGHT, shape, *stack) == counter.get_total_flops(), (shape, stack)
        compared += 1
    assert refused > 100


def test_grid_values(torch):
    rng, functional = random.Random(2), torch.nn.functional

    def cells(count, height, width):
        return [[[rng.randint(-9, 9) for _ in range(width)] for _ in range(height)] for _ in range(count)]

    def same(grid, tensor):
        return torch.allclose(
            torch.tensor([[float(c) for c in row] for row in grid.rows], dtype=float), tensor[0]
        ) and ((grid.height, grid.width) == tensor[0].shape)

    for _ in range(5000):
        channels, window = rng.randint(1, 3), (rng.randint(1, 3), rng.randint(1, 3))
        image, kernel = cells(channels, rng.randint(5, 7), rng.randint(5, 7)), cells(channels, *window)
        x, weights = torch.tensor(image, dtype=float), torch.tensor([kernel], dtype=float)
        stride, padding, dilation, bias = rng.randint(1, 3), rng.randint(0, 2), rng.randint(1, 2), rng.randint(-5, 5)
        relu = rng.random() < 0.5
        expected = functional.conv2d(x, weights, torch.tensor([bias], dtype=float), stride, padding, dilation)
        grids = [grid_of(channel) for channel in image]
        ours = convolution.convolve(
            RIGHT, grids, [grid_of(each) for each in kernel], stride, padding, dilation, bias, relu
        )
        assert same(ours, expected.relu() if relu else expected)
        kind, pooling = rng.choice([("max", functional.max_pool2d), ("average", functional.avg_pool2d)])
        strides = (stride, rng.randint(1, 3))
        assert same(windows.pool(RIGHT, grids[0], layers.Pool(kind, window, strides)), pooling(x, window, strides))


def test_receptive_fields_are_the_pixels_that_a_gradient_reaches(torch):
    rng = random.Random(3)
    for _ in range(300):
        x = torch.ones(1, 1, 1, 400, requires_grad=True)
        stack, y = [], x
        for _ in range(rng.randint(1, 4)):
            kernel, stride, dilation = (1, rng.randint(1, 5)), (1, rng.randint(1, 2)), (1, rng.randint(1, 3))
            if rng.random() < 0.6:
                stack.append(layers.Conv(1, kernel, stride, dilation=dilation))
                y = torch.nn.functional.conv2d(y, torch.ones(1, 1, *kernel), stride=stride, dilation=dilation)
            else:
                stack.append(layers.Pool("average", kernel, stride))
                y = torch.nn.functional.avg_pool2d(y, kernel, stride)
        y[0, 0, 0, 0].backward()
        assert stacks.receptive_field(RIGHT, *stack) == x.grad.flatten().nonzero().max() + 1, stack
