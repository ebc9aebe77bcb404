import numpy as np
import pytest

import rteframe
from rteframe import Dataset, Pair
from rteframe._data.classes import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILED, UNLABELLED
from rteframe._data.dataset import side_of

LABELS = ["entailment", "neutral", "contradiction", None, "neutral"]


def side_with(labels, classes):
    pairs = [Pair(["text", str(n)], f"claim {n}", label, meta={"model": "m"}) for n, label in enumerate(labels)]
    return side_of(Dataset.from_pairs(pairs)).with_classes(classes)


@pytest.mark.parametrize(
    ("classes", "indexes", "counts"),
    [
        (2, [ENTAILMENT, NOT_ENTAILED, NOT_ENTAILED, UNLABELLED, NOT_ENTAILED], [1, 3]),
        (3, [ENTAILMENT, NEUTRAL, CONTRADICTION, UNLABELLED, NEUTRAL], [1, 2, 1]),
    ],
)
def test_gold_is_given_as_class_indexes(classes, indexes, counts):
    side = side_with(LABELS, classes)
    assert side.gold_class_at(np.arange(5)).tolist() == indexes
    assert side.class_counts.tolist() == counts
    assert side.labelled_positions().tolist() == [0, 1, 2, 4]


def test_among_three_classes_a_plain_negative_has_no_class():
    assert side_with([True, False], 3).gold_class_at(np.arange(2)).tolist() == [ENTAILMENT, UNLABELLED]


def test_a_part_of_a_side_keeps_its_classes():
    part = side_with(LABELS, 3).select(np.array([False, True, True, True, False]))
    assert part.gold_class_at(np.arange(3)).tolist() == [NEUTRAL, CONTRADICTION, UNLABELLED]


def test_a_side_has_the_identity_that_stored_runs_of_release_0_2_0_hold():
    assert side_with(LABELS, 2).identity == "cf6d1b46516b2341+97f3af10~c8ce2a7c"
    assert side_with(LABELS, 3).identity == "a2e6512843feefcf+97f3af10~c8ce2a7c"


def test_how_a_text_is_cut_into_documents_changes_the_run_but_not_its_table():
    def run(first):
        rows = [(first, "a", True), ("a b", "c", False), ("d", "d", True), ("e", "a b", False)]
        return rteframe.run("dice", rteframe.Data("demo", test=rows))

    joined, cut = run("a b"), run(["a", "b"])
    assert joined.table == cut.table
    assert joined.id != cut.id
