"""The terms by which a claim is matched with its evidence: content words, under the run's normaliser, and numbers."""

from collections.abc import Iterable

import numpy as np

from rteframe import Pairs
from rteframe_builtin.claims.english.vocabulary import FUNCTION_WORDS
from rteframe_builtin.claims.numbers import numbers, roundings, with_named_months
from rteframe_builtin.english import NUMBER_WORDS
from rteframe_builtin.languages import is_english


def is_number(term: str) -> bool:
    return term[:1].isdigit()


def with_roundings(terms: set[str]) -> set[str]:
    return terms.union(*(roundings(term) for term in terms if is_number(term)))


def _normalised(strings: list[str], pairs: Pairs) -> Iterable[Iterable[str]]:
    """Pairs that are taken with other strings keep their normaliser."""
    return pairs.take(np.zeros(len(strings), int), strings, strings).texts.terms


def content_terms(strings: Iterable[str], pairs: Pairs, language: str) -> dict[str, frozenset[str]]:
    """The terms of each string. Only English has its function words left out."""
    english = is_english(language)
    distinct = list(dict.fromkeys(strings))
    spelt = [with_named_months(string) for string in distinct] if english else distinct
    stop_words = " ".join(sorted([*FUNCTION_WORDS, *NUMBER_WORDS])) if english else ""
    stop_terms, *normalised = map(set, _normalised([stop_words, *spelt], pairs))
    terms = {}
    for string, spelling, own in zip(distinct, spelt, normalised, strict=True):
        words = {term for term in own - stop_terms if not is_number(term)}
        terms[string] = frozenset(words | numbers(spelling, english))
    return terms
