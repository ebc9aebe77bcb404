"""The classes of a pair, and the indexes that stand for them in every array of the core.

Plugins and stored runs write two classes as True and False. `as_labels` and `from_labels` convert to and from that.
"""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from rteframe._base.arrays import Ints

ENTAILMENT = 0
NEUTRAL = 1
CONTRADICTION = 2
# With two classes, this stands for neutral and contradiction together. It is also the answer for an unscored pair.
NOT_ENTAILED = NEUTRAL
UNLABELLED = -1

Class: TypeAlias = Literal["entailment", "neutral", "contradiction"]
CLASSES: tuple[Class, ...] = get_args(Class)


def class_names(classes: int) -> tuple[str, ...]:
    """The name of each class, by index, where there are so many classes."""
    return CLASSES if classes == 3 else ("entailment", "not entailment")


def answer_words(classes: int) -> tuple[str, ...]:
    """What a system is said to answer for each class, by index."""
    return CLASSES if classes == 3 else ("yes", "no")


def as_labels(indexes: Ints, classes: int) -> NDArray[Any]:
    """Class indexes as a plugin takes them: True for entailment with two classes, and the indexes with three."""
    if classes == 3:
        return indexes.astype(np.int64)
    return np.equal(indexes, ENTAILMENT)


def from_labels(labels: NDArray[Any], classes: int) -> Ints:
    """Class indexes from what a plugin gives: True or 1 for entailment with two classes, and indexes with three."""
    if classes == 3:
        return labels.astype(np.int8)
    # The answer is NOT_ENTAILED, which is 1, exactly where the label is false.
    indexes: Ints = np.logical_not(labels).astype(np.int8)
    return indexes


def name_confusion(confusion: Ints) -> dict[str, dict[str, int]]:
    """A confusion matrix by the names of its classes: for each gold class, how often each class was answered."""
    names = class_names(len(confusion))
    return {gold: dict(zip(names, row, strict=True)) for gold, row in zip(names, confusion.tolist(), strict=True)}
