"""Pairs that a scorer cannot score, as a stranger's plugin meets them."""

from math import isnan, nan

import numpy as np
import pytest

import rteframe
from rteframe import Data, InnerScorer, Pair, System
from tests.support import plugin, write

FIXED = "threshold:value=0.5"


def pairs(size=12, bad=(3, 4), prefix=""):
    """Odd pairs are entailed, and a text starts with its score."""
    words = ["bad" if n in bad else "0.9" if n % 2 else "0.1" for n in range(size)]
    return [Pair(f"{word} {prefix}{n}", "h", n % 2 == 1, id=f"p{n}") for n, word in enumerate(words)]


def raises(text, hypothesis):
    return float(text.raw.split()[0])


def gives_none(text, hypothesis):
    return None if "bad" in text.raw else {"score": raises(text, hypothesis), "long": 0}


gives_none.tallies = {"long": "were long"}


def refuses(text, hypothesis):
    if "bad" in text.raw:
        raise rteframe.InputError("too long")
    return raises(text, hypothesis)


class Raises:
    def score(self, pairs):
        return [raises(*pair) for pair in pairs]


class GivesInfinity:
    def score(self, pairs):
        return [np.inf if "bad" in text.raw else raises(text, None) for text, _ in pairs]


class Cached(GivesInfinity):
    cache = True


class Threaded(Raises):
    concurrent_calls, pairs_per_call = 3, 2


class Learns(Raises):
    def fit(self, pairs, labels):
        pass


class Holder:
    def __init__(self, scorer: InnerScorer = raises):
        self.scorer = scorer

    def score(self, pairs):
        return self.scorer.score(pairs)


every_kind = pytest.mark.parametrize(
    "scorer", [raises, gives_none, refuses, Raises, GivesInfinity, Cached, Threaded, Learns, Holder]
)


@every_kind
def test_a_failure_stops_the_run_and_names_the_way_out_once(scorer):
    with pytest.raises(rteframe.RteframeError, match=r"\. If only some pairs fail, --skip-failed") as raised:
        rteframe.run(scorer, Data(train=pairs(bad=()), test=pairs(prefix="t")))
    assert str(raised.value).count("--skip-failed") == 1


@every_kind
def test_a_skipped_pair_counts_as_a_no_and_is_counted_on_each_side(scorer, caplog):
    run = rteframe.run(scorer, Data(train=pairs(bad=(0, 1, 2)), test=pairs(prefix="t")), skip_failed=True).to_json()
    assert (run["metrics"]["accuracy"], run["failed"], run["failed_in_training"]) == (11 / 12, 2, 3)
    assert caplog.text.count("That pair is skipped") == 1


@every_kind
@pytest.mark.parametrize("jobs", [1, 2])
def test_cross_validation_counts_each_failed_pair_once(scorer, jobs):
    workspace = rteframe.Workspace(jobs=jobs)
    run = rteframe.run(scorer, Data(train=pairs(30), cv=3), skip_failed=True, workspace=workspace).to_json()
    assert (run["metrics"]["accuracy"], run["failed"], run["failed_in_training"]) == (29 / 30, 2, 0)


def test_workers_send_back_their_failures_and_usage(monkeypatch):
    monkeypatch.setattr("rteframe._runtime.workers.WORTH_SPREADING_SECONDS", 0)
    source = """
        def part(text, hypothesis):
            rteframe.report_usage(calls=1)
            return float(text.raw.split()[0])
    """
    workspace = rteframe.Workspace(plugins=plugin(source), jobs=2)
    run = rteframe.run(System("mine", FIXED), Data(test=pairs(30)), skip_failed=True, workspace=workspace).to_json()
    assert (run["failed"], run["usage"]) == (2, {"calls": 30})


def test_check_raises_and_offers_no_option_that_it_lacks():
    with pytest.raises(rteframe.PluginError) as raised:
        rteframe.fit(System(raises, FIXED)).check("bad", "h")
    assert "skip" not in str(raised.value)


def test_a_missing_resource_stops_the_run_even_when_skipping():
    asked = []

    def offline(text, hypothesis):
        asked.append(text)
        raise rteframe.ResourceError("no server")

    with pytest.raises(rteframe.ResourceError, match=r"^no server$"):
        rteframe.score(pairs(), offline, skip_failed=True)
    assert len(asked) == 1


@pytest.mark.parametrize("cache", [False, True])
def test_a_scorer_that_fails_everywhere_is_given_up_early(cache):
    asked = []

    def broken(text, hypothesis):
        asked.append(text)
        raise KeyError("typo")

    broken.cache = cache
    with pytest.raises(rteframe.PluginError, match=r"none of 20 pairs.*typo"):
        rteframe.score(pairs(500), broken, skip_failed=True)
    assert len(asked) == 20


@pytest.mark.parametrize("scorer", [raises, Cached, Threaded])
def test_many_failures_in_a_row_are_skipped_also_when_only_they_are_left(scorer):
    expected = [nan] * 60 + [0.1, 0.9] * 20
    for _ in range(2):
        scores = rteframe.score(pairs(100, bad=range(60)), scorer, skip_failed=True)
        np.testing.assert_array_equal(scores.values[:, 0], expected)


@every_kind
def test_where_no_pair_is_scored_there_is_no_figure(scorer):
    good, bad = pairs(bad=()), pairs(bad=range(12))
    with pytest.raises(rteframe.PluginError, match="nothing to measure"):
        rteframe.run(scorer, Data(train=good, test=bad), skip_failed=True)
    with pytest.raises(rteframe.PluginError, match="nothing to learn from"):
        rteframe.run(scorer, Data(train=bad, test=good), skip_failed=True)


def test_a_batchs_good_scores_are_cached_although_its_bad_one_stops_the_run():
    with pytest.raises(rteframe.PluginError, match="inf for pair 'p3'"):
        rteframe.score(pairs(bad=[3]), Cached)
    assert rteframe.Workspace().cached_scores() == 11


def test_score_gives_nan_and_says_how_many(caplog):
    scores = rteframe.score(pairs(), [raises, "dice"], skip_failed=True)
    assert [row["id"] for row in scores.to_json() if isnan(row["scores"]["raises"])] == ["p3", "p4"]
    assert "2 pairs could not be scored" in caplog.text
    assert isnan(rteframe.score(pairs(1, bad=[0]), Cached, skip_failed=True).values[0, 0])


def test_search_leaves_failed_texts_out(cli):
    options = ["--plugin", plugin("part = lambda text, hypothesis: float(text.raw)"), "--scorer", "mine"]
    arguments = ["search", write("texts.txt", "0.2\nbad\n0\n0.7\n"), "h", *options]
    assert "--skip-failed" in cli(*arguments, status=1).err
    assert [match["text"] for match in cli.json(*arguments, "--skip-failed")] == ["0.7", "0.2"]


def test_on_search_data_a_failed_pair_is_a_miss_but_not_the_retrievers():
    def fails_on_b(text, hypothesis):
        return 1 / (text.raw != "b")

    topic = rteframe.Topic("t", {"1": "a", "2": "b"}, {"h": "a b"}, {("h", "1"), ("h", "2")})
    system = System(fails_on_b, FIXED, retriever=lambda texts, hypotheses: [[0, 1]])
    run = rteframe.run(system, Data(test=rteframe.Dataset.from_topics([topic])), skip_failed=True).to_json()
    assert (run["metrics"]["recall"], run["failed"], run["retriever"]) == (0.5, 1, {"recall": 1, "kept": 1})


@pytest.mark.parametrize("side", ["train", "test"])
def test_a_sweep_runs_again_only_what_had_failures(side, caplog):
    down, data = [side], Data(**{name: pairs(bad=(), prefix=name) for name in ("train", "test")})

    def flaky(text, hypothesis):
        calls.append(text.raw)
        return nan if down and text.raw.endswith(f"{side}3") else raises(text, hypothesis)

    flaky.version, flaky.cache = "1", True
    systems, asked, failed = [System(flaky, "threshold"), System(flaky, "logistic")], [], []
    for _ in range(3):
        calls = []
        runs = [run.to_json() for run in rteframe.sweep(systems, data, skip_failed=True)]
        failed.append([run["failed"] + run["failed_in_training"] for run in runs])
        asked.append(len(calls))
        down.clear()
    assert (asked, failed) == ([24, 1, 0], [[1, 1], [0, 0], [0, 0]])
    assert "other decisions" not in caplog.text
