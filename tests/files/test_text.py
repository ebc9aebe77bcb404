"""Bytes become text, within the limits on size."""

import gzip
import tracemalloc
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import rteframe
from rteframe._files import text as text_files
from tests.files.samples import LINES, PLAIN, delimited
from tests.support import DEMO, ROWS, triples, write


@pytest.mark.parametrize("source", [PLAIN.encode(), (DEMO / "demo_test.xml").read_bytes()], ids=["csv", "xml"])
def test_a_gzipped_file_reads_as_it_is(source):
    assert triples(write("a.gz", gzip.compress(source))) == triples(write("a", source))
    with pytest.raises(rteframe.InputError, match="damaged gzip"):
        triples(write("cut.gz", gzip.compress(source)[:-9]))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.parquet"])
def test_a_file_that_unpacks_past_the_limit_is_refused_without_being_held(monkeypatch, name):
    limit = 20_000_000
    monkeypatch.setattr(text_files, "FILE_BYTES", limit)
    if name.endswith(".gz"):
        write(name, gzip.compress(b"x" * 1_000_000) * 30)
    else:
        parquet.write_table(pa.table({"text": ["x" * 1_000] * 30_000}), name)
    rteframe.read(write("warm.csv", PLAIN))
    tracemalloc.start()
    try:
        with pytest.raises(rteframe.InputError, match="unpacks to too much"):
            rteframe.read(name)
        assert tracemalloc.get_traced_memory()[1] < limit / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", delimited()), ("a.tsv", delimited(delimiter="\t")), ("a.jsonl", LINES)],
    ids=["csv", "tsv", "jsonl"],
)
def test_every_usual_encoding(name, text, encoding):
    assert triples(write(name, text.encode(encoding))) == ROWS


def test_another_encoding_can_be_named():
    path = write("a.csv", "text,hypothesis\nпаром,кот\n".encode("cp1251"))
    assert triples(path, "table:encoding=cp1251") == [("паром", "кот", None)]


def test_a_file_past_the_limit_is_refused_unread_and_so_is_one_that_unpacks_past_it(monkeypatch):
    with Path("huge.csv").open("wb") as sparse:
        sparse.truncate(text_files.FILE_BYTES + 1)
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "0" * 2_000_000)
    pd.DataFrame({"text": ["x" * 1000] * 2000, "hypothesis": "y"}).to_parquet("bomb.parquet")
    with pytest.raises(rteframe.InputError, match="the limit is"):
        triples("huge.csv")
    monkeypatch.setattr(text_files, "FILE_BYTES", 1_000_000)
    for name in ("bomb.xlsx", "bomb.parquet"):
        with pytest.raises(rteframe.InputError, match="the limit is"):
            triples(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["It costs £5.", "It’s raining…", "Zoë is naïve.", "São Paulo"])
def test_a_very_short_file_reads_right_and_only_a_guess_gets_a_warning(caplog, text, encoding):
    assert rteframe.files.read_text(write("a.txt", text.encode(encoding))) == text
    assert ("was read as windows-1252" in caplog.text) == (encoding == "cp1252")


def test_a_named_encoding_that_does_not_fit_is_refused_and_no_other_is_tried():
    with pytest.raises(rteframe.InputError, match="cannot be read as utf-8"):
        rteframe.files.read_text(write("a.txt", "café".encode("cp1252")), "utf-8")
