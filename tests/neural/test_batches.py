import math

from rteframe_neural.batches import group


def test_a_batch_holds_many_short_inputs_or_few_long_ones():
    lengths = [50, 10, 10, 500, 10, 50, 12, 50]
    assert group(lengths, 16, 100, padded=True) == [[1, 2, 4, 6], [0, 5], [7], [3]]


def test_the_number_of_inputs_is_limited_too():
    assert group([5] * 5, 2, math.inf, padded=True) == [[0, 1], [2, 3], [4]]


def test_without_padding_only_inputs_of_equal_length_share_a_batch():
    assert group([5, 6, 5, 5], 16, 10, padded=False) == [[0, 2], [3], [1]]
