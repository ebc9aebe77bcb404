import csv
import json
from pathlib import Path

import pytest

import rteframe
from tests.support import write

OWN = """note,text,hypothesis,confidence
007,"A cat sat, twice.",A cat sat.,high
=SUM(A1),[bold]Dogs\x1b[31m bark.,@Hens lay.,-1.5
"""


def rows(path, delimiter=","):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.tsv", "\t")])
def test_predict_keeps_each_rows_columns_and_keeps_them_text(cli, name, delimiter):
    cli("predict", write("own.csv", OWN), "--data=demo", "--output", name)
    assert rows(name, delimiter) == [
        ["note", "text", "hypothesis", "confidence", "predicted", "confidence_2"],
        ["007", "A cat sat, twice.", "A cat sat.", "high", "true", "1.0"],
        ["'=SUM(A1)", "[bold]Dogs\\x1b[31m bark.", "'@Hens lay.", "-1.5", "false", "0.0"],
    ]


def test_json_lines_keep_values_as_they_were(cli):
    record = {"text": "=a \x1b\x9b", "hypothesis": "a", "tags": [1, {"b": None}]}
    line = cli("predict", write("own.jsonl", json.dumps(record)), "--data=demo", "--format", "jsonl").out
    assert json.loads(line) == record | {"predicted": True, "confidence": 1.0}
    assert line.strip().isprintable()


def test_an_input_is_never_overwritten_even_through_a_link(cli):
    own = write("own.csv", OWN)
    Path("link.csv").symlink_to(own)
    for target in ("./own.csv", "link.csv"):
        assert "is an input" in cli("predict", own, "--data=demo", "--output", target, status=2).err
    with pytest.raises(rteframe.InputError, match="is an input"):
        rteframe.predict(own, data="demo").save(own)
    assert own.read_text() == OWN


def test_an_output_is_written_whole_or_not_at_all(cli):
    write("out.txt", "earlier")
    cli("predict", write("own.csv", OWN), "--data=demo", "--format", "trec", "--output", "out.txt", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["out.txt", "own.csv"]
    assert Path("out.txt").read_text() == "earlier"


def test_labelling_a_labelled_file_says_where_the_new_columns_are(cli):
    assert "confidence_2" in cli("predict", write("own.csv", OWN), "--data=demo").err
