import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from rteframe import Dataset, Pair
from rteframe._data.classes import CLASSES, NOT_ENTAILED, name_confusion
from rteframe._data.dataset import side_of
from rteframe._data.decisions import Decisions


def random_decisions(classes):
    """Decisions on two thirds of 60 labelled pairs and on an unlabelled one, with each pair's gold and answer."""
    gold, answers = np.random.default_rng(0).integers(classes, size=(2, 61), dtype=np.int8)
    labels = [CLASSES[index] for index in gold[:60]] + [None]
    dataset = Dataset.from_pairs(Pair(f"text {n}", f"claim {n}", label) for n, label in enumerate(labels))
    scored = np.arange(20, 61)
    decisions = Decisions(side_of(dataset).with_classes(classes), scored, np.zeros(41), answers[scored])
    answers[:20] = NOT_ENTAILED
    return decisions, gold[:60], answers[:60]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_confusion_matrix_is_scikit_learns_with_an_unscored_pair_as_a_no(classes):
    decisions, gold, answers = random_decisions(classes)
    assert decisions.confusion.tolist() == confusion_matrix(gold, answers).tolist()


@pytest.mark.parametrize("classes", [2, 3])
def test_the_counts_are_of_entailment_against_the_rest(classes):
    decisions, gold, answers = random_decisions(classes)
    (tn, fp), (fn, tp) = confusion_matrix(gold == 0, answers == 0)
    assert decisions.counts.sum(axis=0).tolist() == [tp, fp, fn, tn]


def test_a_named_confusion_matrix_goes_by_gold_class_and_then_by_answer():
    decisions, gold, answers = random_decisions(3)
    assert name_confusion(decisions.confusion)["contradiction"]["neutral"] == np.sum((gold == 2) & (answers == 1))
