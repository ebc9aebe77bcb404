"""Which column has which role."""

import pytest

import rteframe
from tests.files.samples import CELLS, delimited, lines
from tests.support import ROWS, triples, write


def test_columns_by_name_and_by_number():
    rows = [[f"p{n}", "g", *cells] for n, cells in enumerate(CELLS)]
    numbered = rteframe.read(write("a.csv", delimited(rows)), "table:id=1,group=2,text=3,hypothesis=4,label=5")
    named = rteframe.read(
        write("b.csv", delimited([list("vwxyz"), *rows])), "table:id=v,group=w,text=x,hypothesis=y,label=z"
    )
    assert list(numbered) == list(named) == [rteframe.Pair(*row, f"p{n}", "g") for n, row in enumerate(ROWS)]


@pytest.mark.parametrize(
    "record",
    [
        {"evidence": ["T"], "claim": "H", "label": "partially_supported", "supporting_sentences": [[0]]},
        {"doc": "T", "summary": "H", "original_summary": "x", "label": "inconsistent", "edit_types": ["x"]},
        {"knowledge": "T", "message": "x", "response": "H", "begin_label": "Not fully attributable"},
        {"dataset": "x", "doc": "T", "claim": "H", "label": "no", "topic": "x"},
        {"reference_contexts": ["x"], "retrieved_contexts": ["T"], "response": "H", "label": "no"},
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


@pytest.mark.parametrize(
    ("columns", "reader", "question"),
    [
        ({"User_Input": "Why?"}, None, "Why?"),
        ({"input": "Answer this: why?", "question": "Why?"}, None, "Why?"),
        ({"input": "Why?", "query": "reasons"}, None, None),
        ({"input": {"asked": "Why?"}}, None, None),
        ({"input": {"asked": "Why?"}}, "table:question=input.asked", "Why?"),
        ({"question": "Why?"}, "table:question=none", None),
    ],
)
def test_a_logs_question_is_read_where_it_is_plain_which_column_has_it(columns, reader, question):
    [pair] = rteframe.read(lines({**columns, "contexts": ["T"], "response": "H"}), reader)
    assert pair.question == question


def test_search_knows_the_text_column_of_a_corpus_from_the_reader():
    path = lines({"title": "Dogs", "sentence1": "cats purr"})
    assert rteframe.search(path, "cats purr").records()[0]["text"] == "cats purr"
