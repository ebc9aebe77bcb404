"""Parquet and xlsx."""

import sys

import openpyxl
import pandas as pd
import pytest

import rteframe
from tests.files.samples import HEADER, RECORDS
from tests.support import ROWS, triples, write


def test_parquet_and_xlsx():
    pd.DataFrame(RECORDS).to_parquet("a.parquet")
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("pairs")
    for row in [["A title"], [], HEADER, *ROWS]:
        sheet.append(row)
    book.save("a.xlsx")
    assert triples("a.parquet") == triples("a.xlsx") == ROWS
    book.copy_worksheet(sheet)
    book.save("a.xlsx")
    with pytest.raises(rteframe.InputError, match="sheet=NAME"):
        triples("a.xlsx")
    assert triples("a.xlsx", "table:sheet=pairs") == ROWS


@pytest.mark.parametrize(
    ("start", "library", "extra"), [(b"PAR1", "pyarrow", "parquet"), (b"PK\3\4", "openpyxl", "xlsx")]
)
def test_a_missing_library_names_its_extra(monkeypatch, start, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(rteframe.ResourceError, match=rf'pip install "\.\[{extra}\]"'):
        triples(write("a", start))
