import gc
import itertools
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rteframe
from rteframe import System
from rteframe._base import memos
from tests.support import DEMO, plugin

TEST = DEMO / "demo_test.xml"


def answers(rows):
    return [[row["predicted"], row["confidence"]] for row in rows]


def test_check_agrees_with_predict_from_many_threads_and_touches_no_store():
    fitted = rteframe.fit(System(preset="lexical"), "demo")
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda pair: fitted.check(pair.text, pair.hypothesis), rteframe.read("demo")))
    assert not list(Path().iterdir())
    assert [[verdict.predicted, verdict.confidence] for verdict in verdicts] == answers(fitted.predict(TEST))
    assert fitted.check(["The ferry left.", "It rained."], "The ferry left.") == fitted.check(
        "The ferry left. It rained.", "The ferry left."
    )


def test_a_plugins_scorer_gets_one_check_at_a_time_and_no_cache():
    plugin("""
        import time
        class part:
            cache = True
            def score(self, pairs):
                self.length = len(pairs.texts.raw[0])
                time.sleep(0.002)
                return [self.length]
    """)
    fitted = rteframe.fit(System("mine", "threshold:value=3"), workspace=rteframe.Workspace(plugins="plugin.py"))
    with ThreadPoolExecutor(4) as pool:
        assert [v.confidence for v in pool.map(lambda n: fitted.check("x" * n, "h"), range(20))] == list(range(20))
    assert not Path(".rteframe").exists()


@pytest.mark.parametrize(
    "scorers",
    [
        ["coverage", "unmatched-names", "unmatched-numbers"],
        ["dice:normaliser=chunks", "dice:normaliser=noun-stems"],
        pytest.param(["wordnet"], marks=pytest.mark.real_data),
    ],
)
def test_checking_ever_new_words_keeps_nothing(scorers, monkeypatch, request):
    if "wordnet" in scorers:
        request.getfixturevalue("wordnet")
    monkeypatch.setattr(memos, "_CHECKS_REMEMBERED", 10)
    checker, numbers = rteframe.fit(rteframe.System(scorers, "logistic"), "demo"), itertools.count()

    def blocks_after(calls):
        for number in itertools.islice(numbers, calls):
            words = " ".join(f"w{number}{letter}" for letter in "abcdeéøß")
            checker.check(f"The {words}, it left.", f"Only {words}s.")
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(50)
    # Keeping those words would take thousands of blocks.
    assert blocks_after(100) - before < 500


def test_a_verdict_is_json_with_its_claims():
    verdict = rteframe.fit(System("claims", "threshold"), "demo").check(["The ferry left."], "The ferry left.")
    sent = json.loads(json.dumps(verdict.to_json()))
    assert list(sent) == ["predicted", "confidence", "predicted_class", "claims", "skipped"]
    assert rteframe.Verdict(**sent) == verdict
    assert sent["claims"][0]["evidence"][0]["sentence"] == "The ferry left."


def test_warming_up_reaches_every_model_and_no_service():
    called = []

    class Model:
        def score(self, pairs):
            called.append(type(self).__name__)
            return [len(raw) % 7 for raw in pairs.hypotheses.raw]

    class Large(Model):
        pass

    class Service(Model):
        concurrent_calls = 2

    for then, expected in ((Large(), {"Model", "Large"}), (Service(), {"Model"})):
        fitted = rteframe.fit(rteframe.spec("escalate", first=Model(), then=then), "demo")
        called.clear()
        fitted.warm_up()
        assert set(called) == expected
