"""Which column has which role."""

import pytest

import rteframe
from tests.files.samples import CELLS, delimited, lines, logged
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
        {"t": 1767000000, "document": "T", "answer": "H", "label": "no"},
        {"t": "2026-05-01T09:00Z", "doc": "T", "claim": "H", "label": "no"},
        {"t": 1767000000, "h": "x", "document": "T", "answer": "H", "label": "no"},
        {"retrieved_contexts": [3, 4], "contexts": ["T"], "answer": "H", "label": "no"},
        {"context": "T", "answer": "H", "expected_answer": "x", "ground_truth_answer": "x", "label": "no"},
        {"premise": "T", "hypothesis": "H", "input": "Does T entail H? No.", "label": "no"},
        {"evidence": "T", "claim": "H", "query": "x", "label": "no"},
        {"doc": 17, "context": "T", "answer": "H", "result": "pass", "label": "no"},
        {"text": "T", "contexts": ["T"], "answer": "H", "response": "H", "label": "no"},
        {"reference": "T", "output": "H", "label": "hallucinated"},
        {"reference": "x", "context": "T", "output": "H", "label": "no"},
        {"passage": "T", "answer": "H", "label": "FAIL"},
        {"references": ["T"], "response": "x", "claim": "H", "attribution_label": "not attributable"},
        {"question": "H", "sentence": "T", "label": "not_entailment"},
        {"question1": "T", "question2": "H", "is_duplicate": "no"},
    ],
    ids=lambda record: "+".join(record),
)
def test_each_familys_columns_are_known_and_nothing_else_reaches_a_part(record):
    assert list(rteframe.read(lines(record))) == [rteframe.Pair("T", "H", False, "1", "all")]


@pytest.mark.parametrize(
    "columns", [("source", "claim"), ("context", "question"), ("reference", "response"), ("t", "answer")]
)
def test_names_that_often_mean_something_else_are_not_guessed(columns):
    with pytest.raises(rteframe.InputError, match="column was found"):
        rteframe.read(lines(dict.fromkeys(columns, "x")))


@pytest.mark.parametrize(
    ("role", "one", "other", "rest"),
    [
        ("text", "text", "context", "answer"),
        ("text", "retrieved_contexts", "evidence", "claim"),
        ("text", "contexts", "source_documents", "answer"),
        ("hypothesis", "answer", "final_answer", "contexts"),
        ("hypothesis", "answer", "GPT4 Response", "contexts"),
        ("text", "inputs.context", "outputs.context", "answer"),
        ("hypothesis", "answer", "generated_answer", "contexts"),
        ("hypothesis", "answer", "prediction", "contexts"),
        ("hypothesis", "response", "summary", "doc"),
    ],
)
def test_two_columns_that_could_have_one_role_are_both_named(role, one, other, rest):
    path = lines({one: "First.", other: "Second.", rest: "Third."})
    with pytest.raises(rteframe.InputError, match=f"table:{role}={one} or --reader table:{role}={other}"):
        rteframe.read(path)
    [pair] = rteframe.read(path, f"table:{role}={other}")
    assert getattr(pair, role) == "Second."


@pytest.mark.parametrize(
    "answers",
    [
        {"answer": "It is six.", "model_answer": "6"},
        {"answer": "1971", "prediction": "1970"},
        {"answer": "No", "result": "Yes"},
    ],
)
def test_a_short_answer_is_not_passed_over(answers):
    with pytest.raises(rteframe.InputError, match="could each be the hypothesis"):
        rteframe.read(lines({"context": "T", **answers}))


@pytest.mark.parametrize(("column", "cell"), [("t", "2026-05-01T09:00Z"), ("docs", 3), ("retrieved_docs", [3, 4])])
def test_numbers_or_times_are_not_guessed_to_be_the_source(column, cell):
    with pytest.raises(rteframe.InputError, match=f"'{column}' holds only numbers or times.*table:text=NAME"):
        rteframe.read(lines({column: cell, "claim": "H", "source": "T"}))


def test_a_chat_that_was_only_sent_gives_the_question_and_no_answer():
    said = [("user", "Hello."), ("assistant", "Hello!"), ("user", "When?")]
    chat = [{"role": role, "content": content} for role, content in said]
    expected = [("When?", ["T"], "At 9.")]
    assert logged(lines({"messages": chat, "context": "T", "response": "At 9."})) == expected
    assert logged(lines({"messages": chat, "context": "T", "said": "At 9."}), "table:hypothesis=said") == expected
    assert logged(lines({"messages": chat, "context": "T"})) == [("Hello.", ["T"], "Hello!")]


def test_a_long_name_is_shown_whole():
    with pytest.raises(rteframe.InputError, match=r"'attributes\.llm\.output_messages\.0\.message\.content'"):
        rteframe.read(lines({"context": "T", "attributes.llm.output_messages.0.message.content": "H"}))


@pytest.mark.parametrize("other", ["text", "t", "source", "reference"])
def test_naming_the_answer_does_not_let_a_vague_name_take_the_source(other):
    path = lines({other: "Is it open?", "context": "T", "said": "H"})
    if other == "text":
        with pytest.raises(rteframe.InputError, match="could each be the text"):
            rteframe.read(path, "table:hypothesis=said")
    else:
        assert triples(path, "table:hypothesis=said") == [("T", "H", None)]


def test_a_missing_column_is_reported_with_the_nested_fields():
    with pytest.raises(rteframe.InputError, match=r"no hypothesis column.*'run\.said'.*table:hypothesis=NAME,"):
        rteframe.read(lines({"context": "T", "run": {"said": "H"}}))


def test_the_steps_of_a_trace_are_not_read_as_answers():
    step = {"span_kind": "RETRIEVER", "attributes.retrieval.documents": ["T"], "attributes.output.value": "T"}
    with pytest.raises(rteframe.InputError, match=r"'span_kind'.*Join them"):
        rteframe.read(lines(step, {"span_kind": "LLM", "attributes.output.value": "H"}))


def test_data_show_names_each_roles_column(cli):
    shown = cli.json("data", "show", lines({"query": "Why?", "docs": ["T", "U"], "output": "H"}))["details"]
    assert shown["columns"] == "text = docs, hypothesis = output, question = query"
    assert shown["documents"] == "2 in lists, up to 2 a row"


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
