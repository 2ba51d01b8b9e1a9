import pytest

from quizgen.bank.registry import rules_with
from quizgen.model.values import grid_of
from quizgen.subjects.cnn import SUBJECT
from quizgen.subjects.cnn.convolution import add_maps, kernel_window, window_products, with_output, written_products
from quizgen.subjects.cnn.layers import DoesNotFit
from quizgen.subjects.cnn.rules import RIGHT

IMAGE = grid_of([[1, -2, 0, 3], [4, 5, -6, 2], [0, 1, 2, 3]])
KERNEL = grid_of([[1, 2], [0, -1]])


def test_a_window_moves_by_the_stride_and_finds_zeros_beyond_the_image():
    assert kernel_window(RIGHT, IMAGE, 2, 0, 1, 2) == grid_of([[0, 3], [-6, 2]])
    assert kernel_window(RIGHT, IMAGE, 2, 1, 1, 2) == grid_of([[2, 3], [0, 0]])


def test_multiplications_are_written_without_their_result():
    assert written_products(IMAGE, KERNEL, 2) == ("1×1 + (−2)×2 + 4×0 + 5×(−1)", "0×1 + 3×2 + (−6)×0 + 2×(−1)")
    assert written_products(IMAGE, KERNEL, 2, added=False)[0] == "1×1, (−2)×2, 4×0, 5×(−1)"


def test_an_own_value_goes_where_its_window_is_written():
    assert with_output(RIGHT, KERNEL, 0, 1, 9) == grid_of([[1, 9], [0, -1]])
    assert with_output(rules_with(SUBJECT, "filled-by-columns"), KERNEL, 0, 1, 9) == grid_of([[1, 2], [9, -1]])


def test_grids_of_different_sizes_are_refused():
    with pytest.raises(DoesNotFit, match="one size"):
        window_products(RIGHT, IMAGE, KERNEL)
    with pytest.raises(DoesNotFit, match="one size"):
        add_maps(RIGHT, [IMAGE, KERNEL])
