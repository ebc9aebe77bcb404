"""The delimiter and the quoting of CSV and TSV."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rteframe
from rteframe import InputError
from tests.files.samples import HEADER, delimited
from tests.support import triples, write

WORKSPACE = rteframe.Workspace()
ANY_TEXT = st.text(
    st.sampled_from("ab ,;\t\"'\r\n|é\\=") | st.characters(codec="utf-8", exclude_characters="\0"), max_size=8
)
ANY_ROWS = st.lists(st.tuples(ANY_TEXT, ANY_TEXT, st.booleans()), min_size=1, max_size=5)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('text,hypothesis\n"Yes,He spoke\nRain,Snow\n5 inches",Small\n', 3),
        ('text,hypothesis,label\n"Yes,He spoke,no\n5 inches",Small,yes\n', 2),
    ],
)
def test_stray_quotes_that_would_swallow_rows_are_refused(content, rows):
    path = write("a.csv", content)
    with pytest.raises(InputError, match=rf"line 2: a quoted cell spans {rows} lines.*quoting=plain.*quoting=csv"):
        rteframe.read(path)
    assert len(rteframe.read(path, "table:quoting=plain")) == rows
    assert len(rteframe.read(path, "table:quoting=csv")) == 1


def test_stray_quotes_are_refused_beside_real_quoting_too():
    path = write("a.csv", 'text,hypothesis,label\n"Rain, then snow",Wet,yes\n"Yes,He spoke,no\n5 inches",Small,yes\n')
    with pytest.raises(InputError, match="line 3: a quoted cell spans 2 lines"):
        rteframe.read(path)


def test_a_document_whose_lines_happen_to_have_a_rows_commas_is_read():
    path = write("a.csv", 'text,hypothesis,label\n"Rain, then snow",Wet,yes\n"Red, white, blue\nA flag",Colours,yes\n')
    assert triples(path)[1] == ("Red, white, blue\nA flag", "Colours", True)


def test_commas_in_a_rows_other_quoted_cells_do_not_make_it_look_like_several_rows(cli):
    path = write("a.csv", 'text,hypothesis,by\n"Red, white","A flag:\nred, white",m\n')
    assert cli("data", "show", path).err == ""


def test_quotes_are_text_in_a_tsv_that_does_not_quote():
    rows = [('"Go," he said', '"Whole"', True), ('a 5" nail', 'ends"', False)]
    assert triples(write("a.tsv", "\n".join("\t".join(map(str, row)) for row in [HEADER, *rows]))) == rows


def test_a_tsv_that_reads_both_ways_asks():
    path = write("a.tsv", 'text\thypothesis\tlabel\n"Open\th\tyes\nclosed"\th\tno\n')
    with pytest.raises(rteframe.InputError, match=r"line 2.*quoting=plain"):
        triples(path)
    assert len(triples(path, "table:quoting=plain")) == 2


@settings(max_examples=200)
@given(ANY_ROWS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_rows_written_by_csv_read_back_equal(rows, delimiter, quoting):
    path = write("a.txt", delimited([HEADER, *rows], delimiter=delimiter, quoting=quoting, lineterminator="\r\n"))
    assert [pair[:3] for pair in rteframe.read(path, "table", workspace=WORKSPACE)] == rows
