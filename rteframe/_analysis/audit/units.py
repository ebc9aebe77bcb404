"""Which answers are related. Intervals and tests count each unit of related answers as one observation.

Answers are one unit if they share a question, their documents, or a value of the user's `--unit` column. Equal answers
are not related by that alone, as a product gives one refusal to many questions.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Bools, Ints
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
    # "questions" or "documents", where some are shared too widely to relate answers.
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
    passed_over = []
    relating = []
    for name, values in (("questions", questions), ("documents", documents)):
        is_set_up = _is_too_large(_numbered(values), requests)
        kept = ["" if dropped else value for value, dropped in zip(values, is_set_up.tolist(), strict=True)]
        merged = merge_clusters(numbers, _numbered(kept))
        # Shared questions and shared documents together can chain a whole log into one unit.
        is_chained = _is_too_large(merged, requests).any()
        if not is_chained:
            numbers = merged
        if is_chained or is_set_up.any():
            passed_over.append(name)
        relating.append(kept)

    if unit_column is None:
        keys = zip(*relating, requests.tolist(), strict=True)
        pairing = _numbered(question or text or ("request", request) for question, text, request in keys)
    else:
        pairing = _numbered(value for side in sides for value in unit_values(side, unit_column))
        numbers = merge_clusters(numbers, pairing)
    return Units(numbers, pairing, passed_over)


def _comparable(strings: Sequence[str]) -> list[str]:
    forms = {string: same_text(string) for string in set(strings)}
    return [forms[string] for string in strings]


def _numbered(values: Iterable[Hashable]) -> Ints:
    """A number for each distinct value. Every blank gets one of its own."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value or row, len(numbers)) for row, value in enumerate(values)])


def _is_too_large(groups: Ints, requests: Ints) -> Bools:
    """For each answer, whether its group holds too many of the different requests."""
    _, first_of_request = np.unique(requests, return_index=True)
    sizes = np.bincount(groups[first_of_request], minlength=groups.max() + 1)
    return sizes[groups] > max(_LARGEST_COUNT, _LARGEST_SHARE * len(first_of_request))
