"""Rows whose length is not the header's."""

import pytest

from rteframe import InputError, files
from tests.files.samples import tsv


def test_a_short_row_is_padded_and_a_long_one_is_refused_whatever_the_columns_are_called():
    names = ["text", "label1", "label2", "gold_label"]
    table = files.read_table(tsv(" ".join(names), "t e e"), names)
    assert (table.rows, table.lacking) == ([["t", "e", "e", None]], {3: 2})
    with pytest.raises(InputError, match="line 2: has 5 cells"):
        files.read_table(tsv(" ".join(names), "t e e e e"), names)


def test_a_reader_can_repair_such_rows():
    def keep_the_ends(header, cells):
        assert header == ["a", "b"]
        return [cells[0], cells[-1].upper()]

    table = files.read_table(tsv("a b", "p q", "x y z"), ["a", "b"], repair_row=keep_the_ends)
    assert table.rows == [["p", "q"], ["x", "Z"]]
