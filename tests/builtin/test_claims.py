"""Splitting, picking evidence, and the `claims` scorer."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe import Data, Pair, System, spec, testing
from rteframe_builtin.claims.evidence import Picker
from rteframe_builtin.claims.sentences import LONGEST, split_sentences
from tests.support import TOKENS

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


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid 3.50 dollars in the U.S. on Jan. 5.", "She left, e.g. by bus.", "J. K. Rowling stayed."],
        ['He said "Go home. Now."', "Did she?", "Yes!"],
        ["It opened in 1990.[1]", "It closed."],
        ["**It is free.**", "Children pay."],
        ["-5 degrees is cold.", "Half a \ud800 character is kept."],
    ],
)
def test_prose_is_split_only_between_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("document", "sentences"),
    [
        ("今天下雨。我们不去！好吗？", ["今天下雨。", "我们不去！", "好吗？"]),
        (
            "## Fares\r\n- one way\r\n2. Return\r\n•group\nb) child\n---",
            ["Fares", "one way", "Return", "group", "child"],
        ),
        ("A line that is\nwrapped. Next\nAmy: hi", ["A line that is\nwrapped.", "Next", "Amy: hi"]),
        (" \n... [1]\n", []),
    ],
)
def test_lines_bullets_and_other_stops_end_a_sentence(document, sentences):
    assert split_sentences(document) == sentences


def test_the_runs_language_chooses_the_abbreviations():
    text = "Am 3. Mai kam der Zug. Er war voll."
    assert split_sentences(text, "german") == ["Am 3. Mai kam der Zug.", "Er war voll."]
    assert len(checker(language="german").check(text, text).claims) == 2


@pytest.mark.parametrize("document", ["word " * 1000, "字" * 2500])
def test_an_endless_sentence_is_cut_and_nothing_is_lost(document):
    pieces = split_sentences(document)
    assert max(map(len, pieces)) <= LONGEST
    assert "".join(pieces).replace(" ", "") == document.replace(" ", "")


@given(
    st.lists(st.sampled_from(["Cat", "é", "猫。", ". ", "\n", "\r\n", " ", "😀", '"', "*", "- ", "\u0301", "(", "!"]))
)
def test_sentences_are_words_as_written_and_lose_none(pieces):
    sentences = split_sentences(document := "".join(pieces))
    assert all(sentence in document for sentence in sentences)
    assert list(filter(str.isalpha, "".join(sentences))) == list(filter(str.isalpha, document))


@given(st.lists(TOKENS, max_size=8), TOKENS, st.integers(1, 9))
def test_the_picks_are_those_of_the_plain_method(sentences, claim, k):
    having = Counter(term for sentence in sentences for term in set(sentence))
    weights, picks = {term: math.log(1 + len(sentences) / having[term]) for term in claim if having[term]}, []
    while len(picks) < min(k, len(sentences)):
        left = [place for place in range(len(sentences)) if place not in picks]
        picks.append(max(left, key=lambda at: round(sum(w for t, w in weights.items() if t in sentences[at]), 9)))
        weights = {term: weight * (0.3 if term in sentences[picks[-1]] else 1) for term, weight in weights.items()}
    assert Picker(sentences).pick(claim, k) == picks


def test_a_later_pick_covers_the_rest_of_the_claim_and_picks_are_read_in_order():
    seen = []

    def watching(text, hypothesis):
        seen.append(text.raw)
        return 1

    text = "It was full. The big red ferry left. The big red ferry left again. Nothing else."
    (claim,) = checker(watching, k=2).check(text, "A big red ferry left full.").claims
    assert [each["sentence"] for each in claim["evidence"]] == ["The big red ferry left.", "It was full."]
    assert set(seen) == {"It was full. The big red ferry left."}


def test_one_false_sentence_sinks_an_answer_and_is_named():
    verdict = checker(k=1).check(SOURCES, "The ferry left at noon. Snow closed the school. Rain closed the bridge.")
    assert (verdict.predicted, verdict.confidence) == (False, 0.5)
    assert [(each["verdict"], each["confidence"]) for each in verdict.claims] == [
        ("supported", 1),
        ("unverified", 0.5),
        ("supported", 1),
    ]
    assert verdict.claims[2]["evidence"] == [{"document": 1, "sentence": "Rain closed the bridge."}]


def test_documents_stay_apart_and_a_repeated_passage_is_picked_once():
    (claim,) = checker().check(["the ferry", "", "left port", "the ferry"], "The ferry left.").claims
    assert claim["evidence"] == [{"document": 0, "sentence": "the ferry"}, {"document": 2, "sentence": "left port"}]


@pytest.mark.parametrize("inner", [overlap, ThreeWay()])
def test_empty_answers_and_contexts_score_zero_and_are_counted(inner, caplog):
    pairs = [Pair(SOURCES, ""), Pair(SOURCES, "..."), Pair([], "Yes it left.")]
    rows = list(checker(inner).predict(pairs))
    assert [(row["predicted"], row["confidence"]) for row in rows] == [(False, 0)] * 3
    unverified = {"claim": "Yes it left.", "confidence": 0, "verdict": "unverified", "evidence": []}
    assert [checker(inner).check(*pair[:2]).claims for pair in pairs] == [[], [], [unverified]]
    assert "2 pairs had no claim" in caplog.text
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


@pytest.mark.parametrize(
    ("language", "document", "sentences"),
    [
        ("german", "9. Oktober ist frei.", ["9. Oktober ist frei."]),
        ("german", "1. Es regnet.\n2. Es schneit.", ["Es regnet.", "Es schneit."]),
        ("english", "2. It rains.", ["It rains."]),
        ("english", "> 50% improved.\n> So they say.", ["> 50% improved.", "So they say."]),
    ],
)
def test_what_only_looks_like_a_list_marker_is_kept(language, document, sentences):
    assert split_sentences(document, language) == sentences
