"""Rows with more or fewer votes than the header."""

import pytest

import rteframe
from tests.files.samples import tsv
from tests.support import triples

VOTES = "sentence1 sentence2 label1 label2 label3 gold_label"


def test_in_glues_layout_the_gold_label_is_a_rows_last_cell():
    dataset = rteframe.read(tsv(VOTES, "t h c c c e", "t h c e", "t h e e e e c", "t h e -"))
    assert [pair.label for pair in dataset] == [True, True, False, None]
    assert any("In 3 rows" in note for note in dataset.notes)


def test_a_stray_tab_in_glues_layout_is_not_taken_for_a_vote():
    with pytest.raises(rteframe.InputError, match="line 2: has 7 cells"):
        triples(tsv(VOTES, "t more h e e e e"))


def test_elsewhere_a_row_that_ends_before_its_label_is_unlabelled_and_reported():
    dataset = rteframe.read(tsv("text hypothesis first second gold", "t h e e e", "t h e c"))
    assert [pair.label for pair in dataset] == [True, None]
    assert dataset.notes == ["Rows that have no gold cell at all are unlabelled. The first is on line 3."]
