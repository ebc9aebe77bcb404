"""The usual label words, however they were typed."""

import pytest

import rteframe
from rteframe import files
from rteframe._data.classes import CLASSES

E, N, C = CLASSES


def test_the_class_of_a_word_agrees_with_its_two_way_label():
    words = ["Entails", "n", "REFUTES", "not_entailment", "-"]
    assert list(map(files.parse_class, words)) == [E, N, C, False, None]
    assert list(map(files.parse_label, words)) == [True, False, False, False, None]
    with pytest.raises(KeyError):
        files.parse_class("0")


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        (" Yes. ", "yes"),
        ("NOT_ENTAILED", "not entailed"),
        ("not - entailed", "not entailed"),
        ("1,0", "1"),
        ("1E+00", "1"),
        ("-1.0", "-1"),
        ("-0.5", "-0.5"),
        ("A-", "a-"),
        ("-", "-"),
    ],
)
def test_a_label_has_one_normal_form(typed, normal):
    assert files.normalise_label(typed) == files.normalise_label(normal) == normal


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [("Yes.", "No.", None), ("ｙｅｓ", "ｎｏ", None), ("1E+00", "0", "1"), ("Is_Good", "Is_Bad", "is good")],
)
def test_a_label_means_the_same_in_a_test_file_and_in_imported_predictions(yes, no, positive):
    rows = [{"id": n, "text": f"t{n}", "hypothesis": "h", "label": word} for n, word in enumerate([yes, no, yes, no])]
    test = rteframe.read(rows, f"table:positive={positive}" if positive else None)
    assert [pair.label for pair in test] == [True, False, True, False]
    theirs = [{"id": n, "predicted": word} for n, word in enumerate([yes, no, no, no])]
    run = rteframe.import_run(theirs, "theirs", rteframe.Data(test=test), positive=positive or ())
    assert (run.metrics["precision"], run.metrics["recall"]) == (1, 0.5)
