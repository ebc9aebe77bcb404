"""What scorers report that their work used, and what each run is charged for it."""

from math import nan

import pytest

import rteframe
from rteframe import Data, InnerScorer, System
from tests.support import number_in_text, scored_data

TRAIN, TEST = (scored_data([0.1, 0.9] * size, [0, 1] * size, prefix=name) for name, size in (("a", 10), ("b", 3)))
DATA = Data(train=TRAIN, test=TEST)


class Paid:
    version, calls = "1", 0

    def __init__(self, cache: bool = True, each: rteframe.Untracked[float] = 0.5):
        self.cache, self.each = cache, each

    def score(self, pairs):
        Paid.calls += len(pairs)
        rteframe.report_usage(calls=len(pairs))
        return [number_in_text(*pair) for pair in pairs]

    def price(self, usage):
        return usage["calls"] * self.each


class Holder:
    def __init__(self, scorer: InnerScorer = Paid):
        self.scorer = scorer

    def fit(self, pairs):
        rteframe.report_usage(lessons=1)

    def score(self, pairs):
        return self.scorer.score(pairs)


def usage(system, data=DATA, **more):
    return rteframe.run(system, data, **more).to_json()["usage"]


@pytest.mark.parametrize("cache", [False, True])
@pytest.mark.parametrize("each", [0.0, 0.5])
def test_systems_that_share_scores_pay_once_and_each_shows_the_whole_cost(monkeypatch, cache, each):
    monkeypatch.setattr(Paid, "calls", 0)
    board = rteframe.sweep([System(Paid(cache, each), decider) for decider in ("threshold", "logistic")], DATA)
    assert [run.to_json()["usage"] for run in board] == [{"calls": 26, "cost": 26 * each}] * 2
    assert Paid.calls == 26


def test_a_pair_that_occurs_twice_is_paid_for_once_with_or_without_the_cache():
    data = Data(train=TRAIN, test=TRAIN[:4] + TEST)
    workspaces = [rteframe.Workspace(cache=cache) for cache in (False, True, True)]
    assert [usage(Paid, data, workspace=each)["calls"] for each in workspaces] == [26] * 3


def test_folds_share_an_inner_scorers_answers_and_what_fit_reports_is_counted():
    for _ in range(2):
        assert usage(Holder, Data(train=TRAIN, cv=2)) == {"calls": 20, "cost": 10, "lessons": 3}


def test_a_cost_with_an_unknown_part_is_not_shown():
    assert usage(System([Paid(), Paid(False, nan)], "logistic")) == {"calls": 52}
