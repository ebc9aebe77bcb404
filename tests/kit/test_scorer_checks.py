import random
import threading

import numpy as np
import pytest

from rteframe import testing


def not_a_number(text, hypothesis):
    return float("nan")


def chancy(text, hypothesis):
    return random.random()


def divides_by_length(text, hypothesis):
    return 1 / len(hypothesis.terms)


def ascii_only(text, hypothesis):
    return len(text.raw.encode("ascii"))


class WrongLength:
    def score(self, pairs):
        return np.zeros(len(pairs) + 1)


class ScaledByBatch:
    def score(self, pairs):
        lengths = np.array([len(text.raw) + 1 for text, _ in pairs])
        return lengths / lengths.max()


class ByPosition:
    def score(self, pairs):
        return np.arange(len(pairs))[::-1]


class Unforgetting:
    seen = 0

    def fit(self, pairs):
        self.seen += len(pairs)

    def score(self, pairs):
        return [self.seen] * len(pairs)


class Unpicklable:
    def __init__(self):
        self.lock = threading.Lock()

    def score(self, pairs):
        return np.zeros(len(pairs))


@pytest.mark.parametrize(
    ("scorer", "failed", "shown"),
    [
        (not_a_number, ["finite"], "The ferry to Oslo"),
        (ScaledByBatch, ["batch"], "The ferry to Oslo"),
        (WrongLength, ["shape"], "The ferry to Oslo"),
        (chancy, ["repeatable"], "The ferry to Oslo"),
        (divides_by_length, ["empty-text"], "hypothesis ''"),
        (ascii_only, ["non-latin-text"], "猫"),
        (ByPosition, ["order", "batch"], "reversed"),
        (Unforgetting, ["refit"], "must forget"),
        (Unpicklable, ["worker"], "cannot be pickled"),
    ],
)
def test_a_wrong_scorer_fails_the_check_that_is_meant_for_it(scorer, failed, shown):
    assert testing.check(scorer).failed == failed
    with pytest.raises(AssertionError, match=shown):
        testing.assert_conforms(scorer)


def test_a_scorer_may_declare_that_it_is_random(monkeypatch):
    monkeypatch.setattr(chancy, "deterministic", False, raising=False)
    assert testing.check(chancy).passed


def test_a_distance_gets_a_warning():
    report = testing.check(lambda text, hypothesis: len(set(text.terms) ^ set(hypothesis.terms)))
    assert report.passed
    assert [result.name for result in report.results if result.status == "warning"] == ["direction"]
