import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe import Data, System, spec
from rteframe_builtin.claims.sentences import LONGEST, split_sentences


def overlap(text, hypothesis):
    return len(set(text.terms) & set(hypothesis.terms)) / len(set(hypothesis.terms))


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
    document = "".join(pieces)
    sentences = split_sentences(document)
    assert all(sentence in document for sentence in sentences)
    assert list(filter(str.isalpha, "".join(sentences))) == list(filter(str.isalpha, document))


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
