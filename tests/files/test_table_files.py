"""Tables as people save them are read, and any other file gets our own error."""

import csv
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rteframe
from tests.files.samples import CELLS, HEADER, LINES, RECORDS, delimited
from tests.support import DEMO, ROWS, triples, write

WORKSPACE = rteframe.Workspace()
SAVED = {
    "crlf.csv": delimited(lineterminator="\r\n"),
    "crlf.tsv": delimited(delimiter="\t", lineterminator="\r\n"),
    "crlf.jsonl": LINES.replace("\n", "\r\n\r\n"),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "empty-rows.csv": delimited([[], HEADER, ["", "", ""], *CELLS[:2], [], *CELLS[2:], [" ", "", ""]]),
    "title.csv": delimited([["My pairs, second try", "", ""], ["Text", "checked in May"], [], HEADER, *CELLS]),
    "title.tsv": delimited([["Pairs"], HEADER, *CELLS], delimiter="\t"),
    "all-quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "spelling.csv": delimited(
        [[" Sentence 1", "CLAIM ", "Gold_Label", "label1"], *([t, h, f" {x.upper()} ", "n"] for t, h, x in CELLS)]
    ),
    "margins.csv": delimited([["", *row, ""] for row in [HEADER, *CELLS]]),
    "cr.jsonl": LINES.replace("\n", "\r"),
    "lines.json": LINES,
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "columns.json": pd.DataFrame(RECORDS).to_json(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
}
SEEDS = [
    *(SAVED[name].encode() for name in ("crlf.csv", "crlf.tsv", "lines.json", "columns.json", "split.json")),
    (DEMO / "demo_test.xml").read_bytes()[:420] + b"</entailment-corpus>",
    b'{"documents": [{"id": 1, "text": "ab", "spans": [[0, 1]]}], "labels": {"a": {"hypothesis": "h"}}}',
    pd.DataFrame(RECORDS).to_parquet(),
    b"PK\3\4",
    b"",
]


@pytest.mark.parametrize(
    ("content", "reader"),
    [
        ('text,hypothesis,label\n"One line,\nand another",h,yes\n', "table"),
        ("1,a,b\n0,c,d\n", "table:text=2,hypothesis=3,label=1,positive=1"),
        ("topic,text,hypothesis\na,t,h\na,u,h\n", "table"),
    ],
)
def test_a_sound_file_gets_no_warning(cli, content, reader):
    assert cli("data", "show", write("a.csv", content), "--reader", reader).err == ""


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name):
    assert triples(write(name, SAVED[name])) == ROWS


def test_a_skipped_title_and_a_guessed_encoding_are_reported(cli):
    finished = cli("data", "show", write("a.csv", SAVED["title.csv"].encode("cp1252")))
    assert "Skipped 2 rows above the header" in finished.out
    assert "windows-1252" in finished.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\nx,y,yes\n", "no text or hypothesis column.*'a', 'b', 'c'"),
        ("text,hypothesis,label\nx,y,yes\nx,y,maybe\n", "line 3, column 'label': unknown label.*'maybe'"),
        ("text,hypothesis,label\nx, and more,y,yes\n", "line 2: has 4 cells"),
        ("text,hypothesis,label\nbroken\nline,y,yes\n", "line 2: has no hypothesis.*line break"),
        ('text,hypothesis,label\n"x,y,yes\nx,y,no\n', "line 2: a quoted cell is not closed"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("text,text,hypothesis\nx,y,z\n", "several columns are named"),
        ("text,hypothesis\n", "no rows"),
        ('{"text": "x", "hypothesis": "y"}\n{"text": \n', "line 2: not valid JSON"),
        ('{"text": "\\ud83d", "hypothesis": "y"}', "lone surrogate"),
        ("[" * 100_000, "nested too deeply"),
        ("text,hypothesis\nx,y\n".encode("utf-16-le"), "encoding=utf-16-le"),
        (b"\x1f\x8b\x08", "gzip"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_what_cannot_be_read_names_the_cause(content, message):
    with pytest.raises(rteframe.InputError, match=rf"^a\.txt.*{message}"):
        triples(write("a.txt", content))


@settings(max_examples=400)
@given(
    st.sampled_from(SEEDS),
    st.floats(0, 1),
    st.integers(0, 30),
    st.binary(max_size=12),
    st.sampled_from([None, None, "table", "rte-xml", "contractnli", "tac", "beir"]),
)
def test_arbitrary_bytes_give_a_dataset_or_our_own_error(seed, where, cut, noise, reader):
    at = int(where * len(seed))
    for name in ("folder/corpus.jsonl", "folder/queries.jsonl", "folder/qrels/test.tsv"):
        path = write(name, seed[:at] + noise + seed[at + cut :])
    source = "folder" if reader in ("tac", "beir") else write("alone", path.read_bytes())
    try:
        dataset = rteframe.read(source, reader, workspace=WORKSPACE)
    except rteframe.InputError:
        return
    assert len(list(dataset)) == len(dataset) > 0


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("a.jsonl", '{"text": "a", "hypothesis": "b"}\n// a comment\n', "// a comment"),
        ("a.json", '[{"text": "a", "hypothesis": "b"}]\n```\n', "```"),
        ("a.csv", "text,hypothesis\na,b\n```\n", "```"),
    ],
)
def test_a_stray_line_is_quoted(name, content, shown):
    with pytest.raises(rteframe.InputError, match=shown):
        rteframe.read(write(name, content))
