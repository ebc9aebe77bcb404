from itertools import product
from string import ascii_lowercase

import pytest
import Stemmer

from rteframe.testing import make_pairs
from rteframe_builtin.languages import _CODES, language_name
from rteframe_builtin.normalisers.terms import Lower, Stem

WORDS = "IRMAK İzmir Häusern running chevaux ragazzi hablando книгами kitaplar huizen taloissa książkami nationalen"


def test_every_code_that_snowball_knows_names_the_same_stemmer():
    known = {}
    for code in map("".join, [*product(ascii_lowercase, repeat=2), *product(ascii_lowercase, repeat=3)]):
        try:
            known[code] = Stemmer.Stemmer(code, 0).stemWords(WORDS.lower().split())
        except KeyError:
            continue
    assert len(known) > 60
    for code, stems in known.items():
        assert language_name(code) in Stemmer.algorithms(), code
        assert Stemmer.Stemmer(language_name(code)).stemWords(WORDS.lower().split()) == stems, code


def test_every_code_gives_the_terms_and_stop_list_of_its_full_name(stopwords):
    lists = stopwords.checksums().keys() & _CODES.keys()
    assert len(lists) > 20
    for name, codes in _CODES.items():
        normaliser, stop = Stem if name in Stemmer.algorithms() else Lower, name in lists
        text = WORDS + (stopwords.file(name).read_text(encoding="utf-8")[:100] if stop else "")
        for code in codes.split():
            assert normaliser(code, stop).normalise(text) == normaliser(name, stop).normalise(text), code


@pytest.mark.parametrize("language", ["de", "DE", "de-AT", "de_DE", "ger"])
def test_the_runs_language_may_be_a_code(stopwords, language):
    assert make_pairs([("Die Häuser", "")], "stem:stop=true", language).texts[0].terms == ("haus",)


def test_only_turkish_by_its_code_is_told_apart_from_what_was_cached_before():
    assert [Lower(language).identity() for language in ("de", "turkish", "tr")] == ["", "", "turkish-casing"]
