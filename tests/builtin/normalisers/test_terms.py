import unicodedata

import pytest

from rteframe.testing import make_pairs
from tests.support import write

SENTENCE = "The old bridges weren't closed by floods in 1970."


def terms(text, normaliser, language="english"):
    return " ".join(make_pairs([(text, "")], normaliser, language).texts[0].terms)


@pytest.mark.parametrize(
    ("normaliser", "text", "expected"),
    [
        ("lower", "Well-known CATS, (really)_yes!", "well known cats really yes"),
        ("lower", unicodedata.normalize("NFD", "Café “Zoë”"), "café zoë"),
        ("lower:accents=false", "Café", "cafe"),
        ("lower", "soft\u00adware ﬁne\u00a0print", "software fine print"),
        ("lower", "हिन्दी भाषा।", "हिन्दी भाषा"),
        ("lower", "猫が寝る。TV猫", "猫が が寝 寝る 猫 寝 tv 猫"),
        ("lower", "แมวนอน", "แม มว วน นอ อน"),
        ("stem", "Glaciers are melting", "glacier are melt"),
        (
            "words",
            "Mr. O'Neill didn't pay $3.50 for the U.S. firm's \"R&D\".",
            "Mr. O'Neill did n't pay $ 3.50 for the U.S. firm 's \" R&D \" .",
        ),
        ("porter", SENTENCE, "the old bridg were n't close by flood in 1970 ."),
        ("pos", SENTENCE, "DT JJ NNS VBD RB VBN IN NNS IN CD ."),
        ("chunks", SENTENCE, "B-NP I-NP I-NP B-VP I-VP I-VP B-PP B-NP B-PP B-NP O"),
        ("nouns", SENTENCE, "bridges floods"),
        ("noun-stems", SENTENCE, "bridg flood"),
        ("verbs", SENTENCE, "were closed"),
        ("verb-stems", SENTENCE, "were close"),
        ("soundex", "Robert met Rupert in 1970.", "R163 M300 R163 I500"),
    ],
)
def test_each_normaliser_gives_its_terms(normaliser, text, expected):
    assert terms(text, normaliser) == expected


def test_the_language_chooses_the_stemmer_and_the_casing():
    assert terms("Häuser Katzen", "stem", "german") == "haus katz"
    assert terms("IRMAK İzmir", "lower", "turkish") == "ırmak izmir"


@pytest.mark.parametrize("option", ["--normaliser=pos", "--normaliser=lemma", "--scorer=negation", "--preset=aueb"])
def test_english_parts_say_so_for_another_language(cli, option):
    assert "English only" in cli("run", option, "--language", "german", status=2).err


def test_stop_removes_the_words_in_nltks_list(stopwords):
    assert terms("Die Katze und der Hund", "stem:stop=true", "german") == "katz hund"


def test_a_stop_file_is_used_and_its_content_is_in_the_signature(cli):
    ids = set()
    for words, left in (("The\r\nof", "end it"), ("it", "the end of")):
        write("stop.txt", words)
        assert terms("The end of it", "lower:stop_file=stop.txt") == left
        ids.add(cli.json("run", "--normaliser", "lower:stop_file=stop.txt")["id"])
    assert len(ids) == 2


def test_lemmas_try_the_verb_first_and_fall_back_on_the_stem(wordnet):
    assert terms("Geese was better blorfings", "lemma") == "goose be better blorf"
