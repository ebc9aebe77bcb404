"""Files of claims and documents: their column names, lists and nested fields."""

import json

import numpy as np
import pandas as pd
import pytest

import rteframe
from tests.support import triples, write

CONTEXTS = [["The ferry left.\nIt's foggy.", 'He said "no", \\ twice.'], ["Rain fell in Köln."], []]
LOG = pd.DataFrame({"question": "Why?", "contexts": CONTEXTS, "answer": ["Fog.", "", "Nothing."]})


def lines(*records):
    return write("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def seen(source, reader=None):
    """What a scorer is handed."""
    handed = []

    def spy(text, hypothesis):
        handed.append((text.raw, list(text.documents), hypothesis.raw))
        return 0.0

    rteframe.score(rteframe.read(source, reader), spy)
    return handed


@pytest.mark.parametrize(
    "record",
    [
        {"evidence": ["T"], "claim": "H", "label": "partially_supported", "supporting_sentences": [[0]]},
        {"doc": "T", "summary": "H", "original_summary": "x", "label": "inconsistent", "edit_types": ["x"]},
        {"knowledge": "T", "message": "x", "response": "H", "begin_label": "Not fully attributable"},
        {"dataset": "x", "doc": "T", "claim": "H", "label": "no", "topic": "x"},
        {"user_input": "x", "reference_contexts": ["x"], "retrieved_contexts": ["T"], "response": "H", "label": "no"},
        {"context": ["x"], "retrieval_context": ["T"], "actual_output": "H", "expected_output": "x", "label": "no"},
        {"context": ["T"], "retrieval_context": None, "actual_output": "H", "label": "no"},
        {"source": "T", "summary": "H", "label": "no"},
        {"source": "x", "article": "T", "summary": "H", "label": "no"},
        {"question": "H", "sentence": "T", "label": "not_entailment"},
        {"question1": "T", "question2": "H", "is_duplicate": "no"},
    ],
    ids=lambda record: "+".join(record),
)
def test_each_familys_columns_are_known_and_nothing_else_reaches_a_part(record):
    assert list(rteframe.read(lines(record))) == [rteframe.Pair("T", "H", False, "1", "all")]


@pytest.mark.parametrize("columns", [("source", "claim"), ("context", "question")])
def test_names_that_often_mean_something_else_are_not_guessed(columns):
    with pytest.raises(rteframe.InputError, match="column was found"):
        rteframe.read(lines(dict.fromkeys(columns, "x")))


def test_the_rarer_names_never_change_how_a_table_with_the_usual_ones_is_read():
    rarer = dict.fromkeys(["retrieved_contexts", "doc", "response", "summary"], "x") | {"begin_label": "yes"}
    assert triples(lines({**rarer, "t": "T", "h": "H"})) == [("T", "H", None)]
    assert triples(write("a.csv", "Source,Summary\ntext,claim\nT,H\n")) == [("T", "H", None)]
    assert len(triples(write("a.csv", "doc,summary\nT,H\n"), "table:text=1,hypothesis=2")) == 2


def test_a_familys_header_is_found_below_a_title():
    assert triples(write("a.csv", "Checked;in May\nknowledge;response\nT, too;H\n")) == [("T, too", "H", None)]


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


@pytest.mark.parametrize("name", [*SAVES, "lists", "arrays", "tuples"])
def test_a_list_keeps_its_boundaries_and_empty_rows_are_kept(name):
    in_memory = {"lists": LOG, "arrays": _arrays(), "tuples": list(zip(_arrays().contexts, LOG.answer, strict=True))}
    if name in SAVES:
        SAVES[name](name)
    assert seen(in_memory.get(name, name)) == [
        (" ".join(documents), documents or [""], answer) for documents, answer in zip(CONTEXTS, LOG.answer, strict=True)
    ]


def test_a_null_answer_is_an_empty_one_and_is_reported():
    dataset = rteframe.read(lines({"contexts": ["T"], "answer": "H"}, {"contexts": ["T"], "answer": None}))
    assert [pair.hypothesis for pair in dataset] == ["H", ""]
    assert dataset.notes == ["Rows with an empty text or hypothesis: 1, the first on line 2. They are kept."]


def test_brackets_in_a_column_of_prose_stay_text():
    texts = ["['Hamlet']", "[1] says so.", "Rain fell."]
    pd.DataFrame({"text": texts, "claim": "H"}).to_csv("a.csv")
    assert [text for text, *_ in triples("a.csv")] == texts


def test_a_list_that_was_cut_short_is_refused():
    pd.DataFrame({"contexts": ["['a', 'b']", "['a', 'b"], "answer": "H"}).to_csv("a.csv")
    with pytest.raises(rteframe.InputError, match=r"line 3: column 'contexts' holds lists.*cut short"):
        triples("a.csv")


NESTED = {"claim": "H", "meta": {"id": "k7"}, "evidences": [{"evidence": "A.", "url": "x"}, {"evidence": "B."}]}


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_nested_field_is_named_with_dots(format):
    pd.DataFrame([NESTED]).to_csv("a.csv", index=False)
    path = "a.csv" if format == "csv" else lines(NESTED)
    assert seen(path, "table:text=evidences.evidence") == [("A. B.", ["A.", "B."], "H")]
    assert rteframe.read(path, "table:text=evidences.evidence").source_rows[0] == list(NESTED)
    with pytest.raises(rteframe.InputError, match=r"COLUMN\.FIELD: evidence, url"):
        rteframe.read(path, "table:text=evidences")
    with pytest.raises(rteframe.InputError, match=r"text=evidences\.body names no column"):
        rteframe.read(path, "table:text=evidences.body")


def test_a_nested_id_is_used_only_when_named():
    path = lines({**NESTED, "text": "T"})
    assert [next(iter(rteframe.read(path, reader))).id for reader in (None, "table:id=meta.id")] == ["1", "k7"]


@pytest.mark.parametrize(
    ("path", "reader", "side", "counts"),
    [
        ("wice/dev.jsonl", None, "test", (349, 115)),
        ("wice/test.jsonl", None, "test", (358, 111)),
        ("summedits/summedits_samsum.json", "table:positive=1,split=split", "train", (121, 48)),
        ("summedits/summedits_samsum.json", "table:positive=1,split=split", "test", (543, 194)),
        ("summedits/summedits_scitldr.json", "table:positive=1,split=split", "train", (115, 28)),
        ("summedits/summedits_scitldr.json", "table:positive=1,split=split", "test", (351, 117)),
        ("begin/begin_dev_wow.tsv", None, "test", (430, 180)),
        ("begin/begin_test_wow.tsv", None, "test", (3_607, 1_392)),
    ],
)
def test_the_published_counts(samples, path, reader, side, counts):
    dataset = rteframe.read(samples / path, reader, side=side)
    assert (len(dataset), dataset.positive, dataset.unlabelled) == (*counts, 0)
