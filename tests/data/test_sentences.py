import pytest

import rteframe
from rteframe import Pair
from rteframe.testing import make_pairs

PAIRS = [("It's a cat.", "A cat."), ("Rain fell.", "Snow fell.")]


@pytest.mark.parametrize("write", [str, format, "{}".format, "{!s}".format, "%s".__mod__, "{:>20.5}".format])
def test_a_sentence_is_written_as_its_string(write):
    assert write(make_pairs(PAIRS).texts[0]) == write("It's a cat.")


def test_sentences_are_written_as_the_list_of_their_strings():
    assert f"{make_pairs(PAIRS).hypotheses}" == "['A cat.', 'Snow fell.']"


def test_a_prompt_holds_the_words_of_a_text_that_was_a_list():
    prompts = []

    def judge(text, hypothesis):
        prompts.append(f"Does {text} entail {hypothesis}")
        return 1.0

    rteframe.score([Pair(["One.", "Two."], "Three?")], judge)
    assert prompts == ["Does One. Two. entail Three?"]
