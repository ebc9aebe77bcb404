import pytest

import rteframe
from rteframe import Data, Pair, System, spec, testing

SOURCES = ["The port opened in 1902. The ferry left at noon.", "Rain closed the bridge. It reopened on Monday."]


def overlap(text, hypothesis):
    return len(set(text.terms) & set(hypothesis.terms)) / len(set(hypothesis.terms))


class ThreeWay:
    """A claim's first word says how likely each class is."""

    columns = ("against", "for", "neither", "long")
    class_columns = ("for", "neither", "against")
    tallies = {"long": "had a long text"}  # noqa: RUF012

    def score(self, pairs):
        rows = {"Yes": (0.05, 0.9, 0.05), "Maybe": (0.01, 0.01, 0.98), "No": (0.9, 0.02, 0.08)}
        return [(*rows[hypothesis.raw.split()[0]], len(text.raw) > 50) for text, hypothesis in pairs]


def checker(inner=overlap, k=6, decider="threshold:value=0.9", **data):
    return rteframe.fit(System(spec("claims", scorer=inner, k=k), decider), Data(**data))


def test_one_false_sentence_sinks_an_answer_and_is_named():
    verdict = checker(k=1).check(SOURCES, "The ferry left at noon. Snow closed the school. Rain closed the bridge.")
    assert (verdict.predicted, verdict.confidence) == (False, 0.5)
    assert [(each["verdict"], each["confidence"]) for each in verdict.claims] == [
        ("supported", 1),
        ("unverified", 0.5),
        ("supported", 1),
    ]
    assert verdict.claims[2]["evidence"] == [
        {"document": 1, "sentence": "Rain closed the bridge.", "start": 0, "end": 23}
    ]


def test_a_claim_has_its_place_and_the_sentence_that_was_scored():
    answer = "😀 Hello! The ferry is new. It left at **noon**."
    verdict = checker(k=1).check(SOURCES, answer)
    last = verdict.claims[-1]
    assert answer[last["start"] : last["end"]] == last["claim"] == "It left at **noon**."
    assert last["checked_as"] == "The ferry left at noon."
    assert verdict.skipped == [{"start": 0, "end": 8, "reason": "courtesy"}]


def test_the_question_reaches_the_inner_scorer_as_context_and_never_as_evidence():
    seen = []

    class Watching:
        def score(self, pairs):
            seen.extend(zip(pairs.texts.raw, pairs.hypotheses.raw, pairs.questions, strict=True))
            return [1] * len(pairs)

    checker(Watching(), k=1).check(SOURCES, "Yes.", question="Did the ferry leave at dawn?")
    assert seen == [("The ferry left at noon.", "the ferry did leave at dawn.", "Did the ferry leave at dawn?")]


@pytest.mark.parametrize("inner", [overlap, ThreeWay()])
def test_an_answer_that_asserts_nothing_passes(inner):
    verdict = checker(inner).check(SOURCES, "Sorry, I don't know.")
    assert (verdict.predicted, verdict.confidence, verdict.claims) == (True, 1, [])


@pytest.mark.parametrize("inner", [overlap, ThreeWay()])
def test_empty_answers_and_contexts_score_zero_and_are_counted(inner, caplog):
    pairs = [Pair(SOURCES, ""), Pair(SOURCES, "..."), Pair([], "Yes it left.")]
    rows = list(checker(inner).predict(pairs))
    assert [(row["predicted"], row["confidence"]) for row in rows] == [(False, 0)] * 3
    unverified = {"claim": "Yes it left.", "confidence": 0, "verdict": "unverified", "evidence": []}
    unverified |= {"start": 0, "end": 12, "checked_as": "Yes it left."}
    assert [checker(inner).check(*pair[:2]).claims for pair in pairs] == [[], [], [unverified]]
    assert "2 pairs had an empty answer" in caplog.text
    assert "1 pair had an empty text" in caplog.text


@pytest.mark.parametrize(
    ("answer", "verdicts", "three_way"),
    [
        ("Yes one. Yes two.", ["supported", "supported"], "entailment"),
        ("Yes one. Maybe two.", ["supported", "unverified"], "neutral"),
        ("Maybe one. No two. Yes three.", ["unverified", "contradicted", "supported"], "contradiction"),
        ("", [], "neutral"),
    ],
)
def test_a_contradicted_claim_is_told_from_an_unverified_one(answer, verdicts, three_way):
    two, three = (checker(ThreeWay(), decider="threshold:value=0.5"), checker(ThreeWay(), decider=None, classes=3))
    for verdict in (two.check(SOURCES, answer), three.check(SOURCES, answer)):
        assert [claim["verdict"] for claim in verdict.claims] == verdicts
        assert verdict.predicted == (three_way == "entailment")
    assert verdict.predicted_class == three_way


def test_what_the_inner_scorer_counts_is_counted_by_pair(caplog):
    checker(ThreeWay()).predict([Pair(SOURCES, "Yes one. Yes two."), Pair("Short.", "Yes one.")])
    assert "claims: 1 pair had a long text." in caplog.text


def test_each_column_of_an_inner_scorer_takes_its_lowest():
    def sizes(text, hypothesis):
        return {"long": len(hypothesis.raw), "short": -len(hypothesis.raw)}

    assert rteframe.score([("Text.", "Tiny. A longer one.")], spec("claims", scorer=sizes)).values.tolist() == [
        [5, -13]
    ]


@pytest.mark.parametrize("inner", ["strings", "bm25:k1=2", "claims:k=1"])
def test_it_conforms_over_any_inner_scorer(inner):
    testing.assert_conforms(spec("claims", scorer=inner))
    system = System(spec("claims", scorer=inner), "logistic")
    assert rteframe.fit(system, "demo").check("The ferry left.", "").claims == []
