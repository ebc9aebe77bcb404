import numpy as np
import pytest

import rteframe
from rteframe import Data, Pair, System
from rteframe.testing import make_pairs
from rteframe_builtin.scorers.learned import word_pairs
from rteframe_builtin.scorers.learned.word_pairs import WordPairs
from tests.builtin.scorers.learned.made import THINGS, share_right, swapped
from tests.support import write


def as_table(name, pairs):
    return write(name, "text\thypothesis\tlabel\n" + "".join("\t".join(pair[:3]) + "\n" for pair in pairs))


def test_only_pairings_solve_what_single_words_cannot():
    data = Data(train=swapped(180, 1), test=swapped(60, 2))
    assert share_right(rteframe.run(System(preset="learned"), data)) == 1
    assert share_right(rteframe.run(System("word-pairs:pairings=0", "logistic"), data)) < 0.8


@pytest.mark.parametrize(("text", "pairings"), [("a b c x", 9), ("a b c d x", 0)])
def test_the_features_are_the_differences_and_their_pairings_where_those_are_few(text, pairings):
    scorer, pairs = WordPairs(pairings=9), make_pairs([(text, "p q r x")])
    scorer.fit(pairs, np.array([True]))
    differing, in_general = len(text.split()) - 1 + 3, 2
    assert len(scorer.get_state()["vocabulary"]) == differing + in_general + pairings


def test_scores_are_the_same_when_the_pairs_are_taken_in_pieces(monkeypatch):
    def scored():
        return rteframe.score(swapped(30, 2), "word-pairs", Data(train=swapped(90, 1))).values

    whole = scored()
    monkeypatch.setattr(word_pairs, "_CHARACTERS_AT_ONCE", 200)
    assert np.ptp(whole) > 0.1
    assert (scored() == whole).all()


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_three_classes_are_learned_in_any_language(language):
    data = Data(train=swapped(180, 1), classes=3, language=language)
    fitted, test = rteframe.fit(System(preset="learned"), data), swapped(30, 2)
    assert [fitted.check(*pair[:2]).predicted_class for pair in test] == [pair.label for pair in test]


def test_hypothesis_only_finds_an_artefact_and_never_reads_the_text():
    train = [Pair(f"Text {n}.", f"{'Some' if n % 2 else 'No'} {THINGS[n % 7]}.", bool(n % 2)) for n in range(80)]
    fitted = rteframe.fit(System(preset="hypothesis-only"), Data(train=train))
    assert [bool(fitted.check("", hypothesis)) for hypothesis in ("Some cats.", "No cats.")] == [True, False]
    assert len({fitted.check(text, "Some cats.").confidence for text in ("Some cats.", "No dogs.", "Text 1.")}) == 1


def test_too_few_labels_are_named(caplog):
    rteframe.fit(System(preset="learned"), Data(train=swapped(90, 1)))
    assert "too few" not in caplog.text
    rteframe.fit(System(preset="learned"), Data(train=swapped(2, 1)))
    assert "too few to learn words" in caplog.text


def test_explain_names_the_words_that_weighed_most(cli):
    train, test = (
        as_table("train.tsv", swapped(180, 1)),
        as_table("test.tsv", [("Cold day.", "Chilly day.", "neutral")]),
    )
    for classes, title in (("2", "for"), ("3", "for entailment")):
        cli(
            "run", "--train", train, "--test", test, "--preset", "learned", "--classes", classes, "--name", classes * 20
        )
        said = cli.json("explain", classes * 20, "1")["explanations"]["word-pairs"]
        assert said.startswith(f"{title}: 'cold' to 'chilly' ")
