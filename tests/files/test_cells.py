"""Lists, nested fields and escapes inside cells."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rteframe
from tests.files.samples import lines
from tests.support import triples, write

CONTEXTS = [["The ferry left.\nIt's foggy.", 'He said "no", \\ twice.'], ["Rain fell in Köln."], []]
LOG = pd.DataFrame({"question": "Why?", "contexts": CONTEXTS, "answer": ["Fog.", "", "Nothing."]})


def _arrays():
    return LOG.assign(contexts=[np.array(each, dtype=object) for each in CONTEXTS])


SAVES = {
    "a.jsonl": lambda name: LOG.to_json(name, orient="records", lines=True),
    "a.parquet": LOG.to_parquet,
    "python.csv": LOG.to_csv,
    "python.tsv": lambda name: LOG.to_csv(name, sep="\t"),
    "python.xlsx": LOG.to_excel,
    "numpy.csv": lambda name: _arrays().to_csv(name),
    "spaced.csv": lambda name: write(name, LOG.to_csv().replace("\", '", "\",\xa0'")),
    "json.csv": lambda name: LOG.assign(contexts=list(map(json.dumps, CONTEXTS))).to_csv(name),
}
NESTED = {"claim": "H", "meta": {"id": "k7"}, "evidences": [{"evidence": "A.", "url": "x"}, {"evidence": "B."}]}


def seen(source, reader=None):
    """What a scorer is handed."""
    handed = []

    def spy(text, hypothesis):
        handed.append((text.raw, list(text.documents), hypothesis.raw))
        return 0.0

    rteframe.score(rteframe.read(source, reader), spy)
    return handed


def test_excels_escapes_are_line_breaks():
    book = openpyxl.Workbook()
    book.active.append(["text", "hypothesis"])
    book.active.append(["One._x000D_\nTwo.", "file_x0041_"])
    book.save("a.xlsx")
    exported = write("a.csv", 'text,hypothesis\n"One._x000D_\nTwo.",file_x0041_\n')
    assert triples("a.xlsx") == triples(exported) == [("One.\r\nTwo.", "file_x0041_", None)]


def test_a_list_in_a_csv_cell_is_sliced_by_its_items(cli):
    path = write("a.csv", "text,hypothesis,label,tags\na,a,yes,\"['x', 'y']\"\nb,c,no,['x']\n")
    cli("run", "--data", "demo", "--test", path)
    slices = cli.json("leaderboard", "--by", "tags")[0]["slices"]["tags"]
    assert {tag: each["pairs"] for tag, each in slices.items()} == {"x": 2, "y": 1}


@pytest.mark.parametrize("name", [*SAVES, "lists", "arrays", "tuples"])
def test_a_list_keeps_its_boundaries_and_empty_rows_are_kept(name):
    in_memory = {"lists": LOG, "arrays": _arrays(), "tuples": list(zip(_arrays().contexts, LOG.answer, strict=True))}
    if name in SAVES:
        SAVES[name](name)
    assert seen(in_memory.get(name, name)) == [
        (" ".join(documents), documents or [""], answer) for documents, answer in zip(CONTEXTS, LOG.answer, strict=True)
    ]


def test_brackets_in_a_column_of_prose_stay_text():
    texts = ["['Hamlet']", "[1] says so.", "Rain fell."]
    pd.DataFrame({"text": texts, "claim": "H"}).to_csv("a.csv")
    assert [text for text, *_ in triples("a.csv")] == texts


def test_a_list_that_was_cut_short_is_refused():
    pd.DataFrame({"contexts": ["['a', 'b']", "['a', 'b"], "answer": "H"}).to_csv("a.csv")
    with pytest.raises(rteframe.InputError, match=r"line 3: column 'contexts' holds lists.*cut short"):
        triples("a.csv")


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_nested_field_is_named_with_dots(format):
    pd.DataFrame([NESTED]).to_csv("a.csv", index=False)
    path = "a.csv" if format == "csv" else lines(NESTED)
    assert seen(path, "table:text=evidences.evidence") == [("A. B.", ["A.", "B."], "H")]
    assert rteframe.read(path, "table:text=evidences.evidence").source_rows[0] == list(NESTED)
    with pytest.raises(rteframe.InputError, match=r"column 'evidences'.*text=evidences\.FIELD: 'evidence', 'url'"):
        rteframe.read(path, "table:text=evidences")
    with pytest.raises(rteframe.InputError, match=r"text=evidences\.body names no column"):
        rteframe.read(path, "table:text=evidences.body")


def test_a_nested_id_is_used_only_when_named():
    path = lines({**NESTED, "text": "T"})
    assert [next(iter(rteframe.read(path, reader))).id for reader in (None, "table:id=meta.id")] == ["1", "k7"]
