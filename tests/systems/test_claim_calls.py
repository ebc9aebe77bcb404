"""The places of claims and evidence, skipped parts, and scoring each claim once."""

import re
from collections import Counter

import pytest

import rteframe
from rteframe import Claim, Data, Pair, PluginError, Skipped, System, Workspace, spec, testing
from tests.support import plugin

FIXED = "threshold:value=0.5"
CALLS = Counter()
TEXT = "the ferry left the old port"
PAIRS = [
    Pair(f"{TEXT} {number}", f"{answer} {number}", answer != "hello ferry sank")
    for number, answer in enumerate(["ferry left", "hello ferry sank", "old port", "hello ferry sank"] * 2)
]


@pytest.fixture(autouse=True)
def no_calls_yet():
    CALLS.clear()


class Words:
    """Each word but "hello" is a claim. A pair scores the share of its claims that the text has."""

    def _items(self, text, hypothesis):
        for word in re.finditer(r"\S+", hypothesis.raw):
            if word[0] == "hello":
                yield Skipped(*word.span(), "greeting")
            elif word[0] == "boom":
                raise ValueError("boom")
            else:
                yield Claim(word[0], float(word[0] in text.raw), checked_as=word[0].upper())

    def _shares(self, by_pair):
        scores = [[item.score for item in items if isinstance(item, Claim)] for items in by_pair]
        return [sum(own) / max(len(own), 1) for own in scores]

    def score(self, pairs):
        CALLS["score"] += len(pairs)
        return self._shares([list(self._items(*pair)) for pair in pairs])

    def score_claims(self, pairs):
        CALLS["score_claims"] += len(pairs)
        return [list(self._items(*pair)) for pair in pairs]


class Once(Words):
    def score_from_claims(self, pairs, claims_by_pair):
        return self._shares(claims_by_pair)


class CachedOnce(Once):
    cache = True


def giving(*items):
    class Giving:
        def score(self, pairs):
            return [0] * len(pairs)

        def score_claims(self, pairs):
            return [items] * len(pairs)

    return Giving


def check(scorer, text, hypothesis):
    return rteframe.fit(System(scorer, FIXED)).check(text, hypothesis)


def places(items):
    return [(item["start"], item["end"]) for item in items]


def test_missing_places_are_found_in_order_and_in_code_points():
    claims = [Claim("ab", 1), Skipped(5, 7, "aside"), Claim("ab", 1), Claim("🙂", 1), Claim("absent", 1)]
    verdict = check(giving(*claims), "text", "🙂 ab ab ab")
    assert places(verdict.claims) == [(2, 4), (8, 10), (0, 1), (None, None)]
    assert verdict.skipped == [{"start": 5, "end": 7, "reason": "aside"}]


def test_places_that_a_scorer_gives_are_kept():
    claims = [Claim("ab", 1, [(1, "x", 4), (1, "x")], start=3), Claim("ab", 1, end=2, checked_as="It is ab.")]
    first, second = check(giving(*claims), ["x", "é x x"], "ab ab").claims
    assert places([first, second, *first["evidence"]]) == [(3, 5), (0, 2), (4, 5), (2, 3)]
    assert (first["checked_as"], second["checked_as"]) == ("ab", "It is ab.")


@pytest.mark.parametrize(
    ("item", "complaint"),
    [
        (Claim("nowhere", 1, start=0), "other words there"),
        (Claim("", 1, start=0, end=1), "other words there"),
        (Claim("", 1, start=-1), "other words there"),
        (Claim("", 1, checked_as=3), "checked_as is not a string"),
        (Claim("", 1, [(0, "e", 1)]), "do not start at 1"),
        (Claim("", 1, ["words"]), r"not \(document, words\)"),
        (Skipped(0, 999, "aside"), "no part of its hypothesis"),
        (Skipped(1, 1, "aside"), "no part of its hypothesis"),
        (Skipped(0, 1, ""), "has no reason"),
    ],
)
def test_a_wrong_place_is_refused(item, complaint):
    with pytest.raises(PluginError, match=complaint):
        check(giving(item), "The text.", "text")


def test_the_kit_checks_skipped_parts_and_score_from_claims():
    class Disagrees(Once):
        def score_from_claims(self, pairs, claims_by_pair):
            return [len(claims) for claims in claims_by_pair]

    testing.assert_conforms(Once)
    with pytest.raises(AssertionError, match="from score_from_claims"):
        testing.assert_conforms(Disagrees)
    with pytest.raises(AssertionError, match="no part of its hypothesis"):
        testing.assert_conforms(giving(Skipped(0, 1, "aside")))


@pytest.mark.parametrize("scorer", [Words, Once])
def test_a_pair_with_only_skipped_parts_is_a_yes_and_an_empty_one_is_not(scorer):
    verdicts = [check(scorer, TEXT, answer) for answer in ("hello hello", "", "hello sank")]
    assert [(bool(each), len(each.claims), len(each.skipped)) for each in verdicts] == [
        (True, 0, 2),
        (False, 0, 0),
        (False, 1, 1),
    ]


def test_with_three_classes_only_skipped_parts_are_entailment():
    classes = ["entailment", "neutral", "contradiction"]
    pairs = [Pair(f"{TEXT} {n}", ["ferry", "ferry sank", "sank"][n % 3], classes[n % 3]) for n in range(12)]
    fitted = rteframe.fit(System(Once, "logistic"), Data(train=pairs, classes=3))
    assert [fitted.check(TEXT, answer).predicted_class for answer in ("hello", "")] == ["entailment", "contradiction"]


@pytest.mark.parametrize("data", [Data(test=PAIRS), Data(train=PAIRS, cv=2)])
def test_a_stored_run_keeps_places_and_skipped_parts(cli, data):
    run = rteframe.run(System(Once, FIXED), data)
    verdict = check(Once, *PAIRS[1][:2])
    for row in (cli.json("export", run.id)[1], cli.json("explain", run.id, "2")):
        assert (row["claims"], row["skipped"]) == (verdict.claims, verdict.skipped)
    assert (verdict.claims[0]["checked_as"], places(verdict.skipped)) == ("FERRY", [(0, 5)])


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("scorer", [Once, CachedOnce])
def test_each_pair_is_asked_for_once(scorer, cache):
    workspace = Workspace(cache=cache)
    usual = list(rteframe.predict(PAIRS, System(Words, FIXED)))
    CALLS.clear()
    assert list(rteframe.predict(PAIRS, System(scorer, FIXED), workspace=workspace)) == usual
    assert CALLS == {"score_claims": 8}


@pytest.mark.parametrize(
    ("data", "calls"),
    [
        (Data(train=PAIRS[:4], test=PAIRS[4:]), {"score": 4, "score_claims": 4}),
        (Data(train=PAIRS, cv=2), {"score_claims": 8}),
    ],
)
def test_a_run_asks_for_claims_only_of_the_pairs_that_it_tests(data, calls):
    run = rteframe.run(System(Once, "threshold"), data)
    rteframe.explain(run, "2")
    assert calls == CALLS


def test_a_pair_that_fails_leaves_the_others_their_own_claims():
    pairs = [(TEXT, answer) for answer in ("ferry", "boom", "hello port", "left")]
    rows = list(rteframe.predict(pairs, System(Once, FIXED), skip_failed=True))
    assert [[claim["claim"] for claim in row["claims"]] for row in rows] == [["ferry"], [], ["port"], ["left"]]
    assert [row["failed"] for row in rows] == [False, True, False, False]


def test_escalate_asks_each_scorer_once_and_keeps_skipped_parts():
    class Blunt(Once):
        def _shares(self, by_pair):
            return [0.5] * len(by_pair)

    fitted = rteframe.fit(System(spec("escalate", first=Blunt, then=Once, share=1)), Data(train=PAIRS))
    expected = rteframe.score(PAIRS, spec("escalate", first=Blunt, then=Once, share=1), Data(train=PAIRS)).values
    CALLS.clear()
    rows = list(fitted.predict(PAIRS))
    assert CALLS == {"score_claims": 16}
    assert [row["confidence"] for row in rows] == expected[:, 0].tolist()
    assert [row["predicted"] for row in rows] == [pair.label for pair in PAIRS]
    verdict = fitted.check(TEXT, "hello ferry sank")
    assert [(claim["start"], claim["verdict"]) for claim in verdict.claims] == [(6, "supported"), (12, "unverified")]
    assert fitted.check(TEXT, "hello")


WHOLE = """
    class part:
        def __init__(self, scorer: rteframe.InnerScorer):
            self.scorer = scorer

        def score(self, pairs):
            raise AssertionError("score was called")

        def score_claims(self, pairs):
            return [[rteframe.Claim("all", score)] for score in self.scorer.score(pairs)]

        def score_from_claims(self, pairs, claims_by_pair):
            return [claim.score for (claim,) in claims_by_pair]
"""


def test_a_job_that_was_stopped_resumes_from_the_inner_cache():
    class Paid:
        cache = True
        version = "1"
        pairs_per_call = 1

        def score(self, pairs):
            CALLS["paid"] += 1
            if CALLS["paid"] == 4:
                raise KeyboardInterrupt
            return [1]

    workspace = Workspace(plugins=[plugin(WHOLE)])
    system = System(spec("mine", scorer=Paid), FIXED)
    with pytest.raises(KeyboardInterrupt):
        rteframe.predict(PAIRS, system, workspace=workspace)
    rteframe.predict(PAIRS, system, workspace=workspace)
    assert {"paid": len(PAIRS) + 1} == CALLS
