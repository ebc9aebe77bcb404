import pytest

import rteframe
from rteframe import Data, Pair
from tests.data.related_pairs import SPELLINGS, reworded_copies, twins


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_sides_overlap_however_their_texts_are_spelt(caplog, respell):
    pairs = twins(respell)
    rteframe.run("dice", Data(train=pairs[::2], test=pairs[1::2]))
    assert "share 150 pairs" in caplog.text


def test_a_test_side_that_repeats_the_training_hypotheses_gets_a_warning(caplog):
    pairs = reworded_copies(str.upper)
    rteframe.run("dice", Data(train=pairs[::3], test=pairs[1::3]))
    assert "share the hypotheses of 60 pairs of the 60 tested" in caplog.text


def test_shared_pairs_and_shared_hypotheses_are_counted_apart(caplog):
    pairs = reworded_copies()
    rteframe.run("dice", Data(train=pairs[::3], test=pairs[:1] + pairs[4::3]))
    assert "share 1 pair of the 60 tested (1), and the hypotheses of 59 more" in caplog.text


def test_hypotheses_that_only_a_minority_of_the_test_pairs_share_get_no_warning(caplog):
    pairs = reworded_copies()
    rteframe.run("dice", Data(train=pairs[:60:3], test=pairs[1::3]))
    assert "flatter" not in caplog.text


@pytest.mark.parametrize("hypotheses", [1, 3, 8])
def test_a_few_fixed_hypotheses_are_no_overlap(caplog, hypotheses):
    pairs = [Pair(f"text {number}", f"topic {number % hypotheses}", number % 5 < 2) for number in range(120)]
    rteframe.run("dice", Data(train=pairs[:60], test=pairs[60:]))
    assert "flatter" not in caplog.text
