"""Which answers are related. Intervals and tests count each unit of related answers as one observation.

Answers are one unit if they share a question, their documents, or a value of the user's `--unit` column. Equal answers
are not related by that alone, as a product gives one refusal to many questions.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._data.clusters import merge_clusters
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._data.units import unit_values

# What joins more than this share of a log, and more than so many different requests, is part of the product's set-up:
# one handbook for every question, or one instruction for every document.
_LARGEST_SHARE = 0.2
_LARGEST_COUNT = 10


class Units(NamedTuple):
    """Each array has a number for every answer of the logs, one log after the other."""

    numbers: Ints
    # Equal where answers are to the same question, so that two logs can be compared in pairs.
    pairing: Ints
    # "questions" or "documents", where they are shared too widely to relate answers.
    passed_over: Sequence[str]


def find_units(sides: Sequence[Side], unit_column: str | None = None) -> Units:
    questions: list[str] = []
    documents: list[str] = []
    for side in sides:
        every = np.arange(len(side))
        questions += _comparable(side.layout.questions_at(every))
        documents += _comparable(side.layout.strings(every)[0])

    # One question asked again of the same documents is always one unit.
    requests = _numbered(
        (question, text) if question else "" for question, text in zip(questions, documents, strict=True)
    )
    numbers = requests
    pairing = [""] * len(requests)
    passed_over = []
    for name, values in (("questions", questions), ("documents", documents)):
        merged = merge_clusters(numbers, _numbered(values))
        if _is_too_coarse(merged, requests, len(sides)):
            passed_over.append(name)
            continue
        numbers = merged
        pairing = [earlier or value for earlier, value in zip(pairing, values, strict=True)]

    if unit_column is not None:
        pairing = [value for side in sides for value in unit_values(side, unit_column)]
        numbers = merge_clusters(numbers, _numbered(pairing))
    return Units(numbers, _numbered(pairing), passed_over)


def _comparable(strings: Sequence[str]) -> list[str]:
    forms = {string: same_text(string) for string in set(strings)}
    return [forms[string] for string in strings]


def _numbered(values: Iterable[Hashable]) -> Ints:
    """A number for each distinct value. Every blank gets one of its own."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value or row, len(numbers)) for row, value in enumerate(values)])


def _is_too_coarse(units: Ints, requests: Ints, logs: int) -> bool:
    _, first_of_request = np.unique(requests, return_index=True)
    largest = np.bincount(units[first_of_request]).max()
    return bool(largest > max(_LARGEST_COUNT * logs, _LARGEST_SHARE * len(first_of_request)))
