import csv
import io
import json
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rteframe
from rteframe._files import text as text_files
from tests.support import DEMO, ROWS, triples, write

HEADER = ["premise", "hypothesis", "label"]
CELLS = [[text, hypothesis, "yes" if label else "no"] for text, hypothesis, label in ROWS]
RECORDS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
WORKSPACE = rteframe.Workspace()


def delimited(rows=(HEADER, *CELLS), **dialect):
    csv.writer(buffer := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def labels(cells, reader=None):
    return [
        row[2] for row in triples(write("a.csv", delimited([HEADER, *(["t", "h", cell] for cell in cells)])), reader)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", delimited()), ("a.tsv", delimited(delimiter="\t")), ("a.jsonl", LINES)],
    ids=["csv", "tsv", "jsonl"],
)
def test_every_usual_encoding(name, text, encoding):
    assert triples(write(name, text.encode(encoding))) == ROWS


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


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name):
    assert triples(write(name, SAVED[name])) == ROWS


def test_a_skipped_title_and_a_guessed_encoding_are_reported(cli):
    finished = cli("data", "show", write("a.csv", SAVED["title.csv"].encode("cp1252")))
    assert "Skipped 2 rows above the header" in finished.out
    assert "windows-1252" in finished.err


def test_another_encoding_can_be_named():
    path = write("a.csv", "text,hypothesis\nпаром,кот\n".encode("cp1251"))
    assert triples(path, "table:encoding=cp1251") == [("паром", "кот", None)]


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


def test_quotes_are_text_in_a_tsv_that_does_not_quote():
    rows = [('"Go," he said', '"Whole"', True), ('a 5" nail', 'ends"', False)]
    assert triples(write("a.tsv", "\n".join("\t".join(map(str, row)) for row in [HEADER, *rows]))) == rows


def test_a_tsv_that_reads_both_ways_asks():
    path = write("a.tsv", 'text\thypothesis\tlabel\n"Open\th\tyes\nclosed"\th\tno\n')
    with pytest.raises(rteframe.InputError, match=r"line 2.*quoting=plain"):
        triples(path)
    assert len(triples(path, "table:quoting=plain")) == 2


def test_columns_by_name_and_by_number():
    rows = [[f"p{n}", "g", *cells] for n, cells in enumerate(CELLS)]
    numbered = rteframe.read(write("a.csv", delimited(rows)), "table:id=1,group=2,text=3,hypothesis=4,label=5")
    named = rteframe.read(
        write("b.csv", delimited([list("vwxyz"), *rows])), "table:id=v,group=w,text=x,hypothesis=y,label=z"
    )
    assert list(numbered) == list(named) == [rteframe.Pair(*row, f"p{n}", "g") for n, row in enumerate(ROWS)]


def test_a_topic_column_makes_search_data():
    rows = [[topic, text, "It shut.", label] for topic in "ab" for text, _, label in CELLS]
    path = write("a.csv", delimited([["topic", *HEADER], *rows]))
    assert (rteframe.read(path).task, rteframe.read(path).groups, len(rteframe.read(path))) == ("search", ("a", "b"), 8)
    assert rteframe.read(path, "table:group=topic").task == "pairs"


def test_label_words():
    assert labels(["entails", "E", "Supported", "TRUE", "not_entailment", "N", "c", "-", "", "-1"]) == [
        *[True] * 4,
        *[False] * 3,
        *[None] * 3,
    ]


def test_integer_labels_are_never_guessed():
    with pytest.raises(rteframe.InputError, match=r"integers.*positive=0.*positive=1"):
        labels([0, 1])
    assert labels([0, "1.0", 2, -1], "table:positive=0") == [True, False, False, None]
    assert labels([1, -1], "table:positive=1") == [True, False]


def test_a_positive_label_that_no_row_has_is_reported(cli):
    path = write("a.csv", delimited([HEADER, ["a", "b", "non"]]))
    assert "No row has the label oui" in cli("data", "show", path, "--reader", "table:positive=oui").out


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
        ('{"text": "x", "hypothesis": "y"}\n{"text": "x"}\n', "line 2: has no hypothesis"),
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


def test_records_in_memory():
    frame = pd.DataFrame([*RECORDS, {"premise": ["Two.", "Sentences."], "hypothesis": "h"}])
    assert triples(frame) == [*ROWS, ("Two. Sentences.", "h", None)]
    assert triples(iter(RECORDS)) == ROWS


def test_a_hugging_face_datasets_class_names_settle_its_integers():
    class ClassLabel:
        names = ("entailment", "neutral")

    class Exported(list):
        features = {"premise": object(), "label": ClassLabel()}  # noqa: RUF012

    rows = Exported({"premise": "t", "hypothesis": "h", "label": label} for label in (0, 1, -1))
    assert [row[2] for row in triples(rows)] == [True, False, None]


ANY_TEXT = st.text(
    st.sampled_from("ab ,;\t\"'\r\n|é\\=") | st.characters(codec="utf-8", exclude_characters="\0"), max_size=8
)
ANY_ROWS = st.lists(st.tuples(ANY_TEXT, ANY_TEXT, st.booleans()), min_size=1, max_size=5)


@settings(max_examples=200)
@given(ANY_ROWS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_rows_written_by_csv_read_back_equal(rows, delimiter, quoting):
    path = write("a.txt", delimited([HEADER, *rows], delimiter=delimiter, quoting=quoting, lineterminator="\r\n"))
    assert [pair[:3] for pair in rteframe.read(path, "table", workspace=WORKSPACE)] == rows


@given(ANY_ROWS, st.booleans(), st.booleans())
def test_any_rows_written_by_json_read_back_equal(rows, lines, escaped):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    text = "\n".join(json.dumps(each, ensure_ascii=escaped) for each in (records if lines else [records]))
    assert [pair[:3] for pair in rteframe.read(write("a.json", text), workspace=WORKSPACE)] == rows


SEEDS = [
    *(SAVED[name].encode() for name in ("crlf.csv", "crlf.tsv", "lines.json", "columns.json", "split.json")),
    (DEMO / "demo_test.xml").read_bytes()[:420] + b"</entailment-corpus>",
    b'{"documents": [{"id": 1, "text": "ab", "spans": [[0, 1]]}], "labels": {"a": {"hypothesis": "h"}}}',
    pd.DataFrame(RECORDS).to_parquet(),
    b"PK\3\4",
    b"",
]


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


def test_a_folder_gives_each_side_its_file_and_a_blind_test_file_is_only_predicted(cli):
    write("glue/train.tsv", delimited(delimiter="\t"))
    write("glue/dev.tsv", delimited([HEADER, *CELLS[:3]], delimiter="\t"))
    write("glue/test.tsv", "premise\thypothesis\na\tb\n")
    run = cli.json("run", "--train", "glue", "--test", "glue")
    assert (run["train"]["pairs"], run["test"]["pairs"]) == (4, 3)
    assert "The test side of glue is dev.tsv." in run["notes"]
    assert len(cli.json("predict", "glue", "--train", "glue")) == 1
    write("glue/train-2.tsv", "")
    assert "several train files" in cli("run", "--train", "glue", "--cv", 2, status=2).err


def test_what_counts_as_negative_beside_a_named_positive_is_listed():
    path = write("a.csv", delimited([HEADER, *CELLS, HEADER, ["t", "h", "Yess"]]))
    assert rteframe.read(path, "table:positive=yes").notes == [
        "These labels all count as negative: 'label', 'no', 'yess'."
    ]


def test_a_json_file_with_a_comment_is_reported_as_json():
    with pytest.raises(rteframe.InputError, match="line 1: not valid JSON"):
        triples(write("a.jsonl", f"// exported\n{LINES}"))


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
