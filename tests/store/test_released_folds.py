"""Runs from before folds were stored still know theirs."""

import pytest

from rteframe import Dataset, Pair
from rteframe._data.dataset import side_of
from rteframe._migrations import _folds_as_released as released_folds

PAIRS = [
    Pair(f"{'Text' if n % 2 else 'text'} {n // 2}", f"claim {n // 3}", n % 3 == 0, group="ab"[n % 2]) for n in range(16)
]
# The table and the three folds of these pairs, by each release's rule.
RELEASED = {
    "0.1.0": ("f148b2511f7c", [1, 2, 2, 0, 0, 0, 2, 1, 0, 1, 2, 1, 2, 0, 1, 0]),
    "0.2.0": ("1fd43c798a41", [0, 0, 1, 1, 1, 1, 0, 0, 2, 2, 0, 0, 2, 2, 1, 1]),
}


@pytest.mark.parametrize(("table", "folds"), RELEASED.values(), ids=RELEASED)
def test_the_folds_are_those_that_the_release_made(table, folds):
    assert released_folds(side_of(Dataset.from_pairs(PAIRS)), 3, 0, table).tolist() == folds
