"""The words of documents and answers, without their metadata."""

import json

import pytest

import rteframe
from tests.files.samples import delimited, lines, logged
from tests.support import write


def documents_in(cell):
    """The cell is in a minority, so the column as a whole is prose."""
    rows = [["contexts", "answer"], [cell, "H"], ["Plain.", "H"], ["Plain.", "H"]]
    return logged(write("a.csv", delimited(rows)))[0][1]


@pytest.mark.parametrize(
    "document",
    [
        {"page_content": "Words.", "metadata": {"text": "x"}},
        {"text": "Words.", "content": None, "score": 0.5},
        {"node": {"text": "Words."}, "score": 0.5},
        {"type": "constructor", "kwargs": {"page_content": "Words."}},
        json.dumps({"content": "Words.", "source": "x"}),
        "Document(metadata={'a': 'x'}, page_content='Words.')",
        "page_content='Words.' metadata={'a': 'x'}",
        "deepeval_source=x,deepeval_context=Words.",
    ],
    ids=str,
)
def test_a_documents_metadata_is_not_evidence(document):
    path = lines({"contexts": [document, "More."], "answer": "H"}, {"contexts": document, "answer": "H"})
    assert [documents for _, documents, _ in logged(path)] == [["Words.", "More."], ["Words."]]


@pytest.mark.parametrize(
    "cell",
    [
        "[Document(metadata={'on': datetime.date(2026, 5, 1)}, page_content='A.\\nB.'), Document(page_content='C.')]",
        "[{'text': 'A.\\nB.', 'tags': array(['x'], dtype=object)}\n {'text': 'C.', 'score': nan}]",
    ],
)
def test_documents_that_python_printed_are_read(cell):
    assert documents_in(cell) == ["A.\nB.", "C."]


def test_printed_documents_that_were_joined_are_all_read():
    cell = "page_content='It's A.' metadata={'a': 'x'}\n\npage_content='B.'\npage_content='C.' metadata={}"
    assert documents_in(cell) == ["It's A.\n\nB.\n\nC."]


def test_an_empty_document_does_not_leave_its_metadata_as_evidence():
    assert documents_in(json.dumps({"page_content": "", "metadata": {"a": "x"}})) == [""]


@pytest.mark.parametrize("form", ["content={!r} additional_kwargs={{}} id='7'", "AIMessage(content={!r}, id='7')"])
def test_a_printed_messages_metadata_is_no_part_of_the_answer(form):
    said = 'It\'s at 9.\nIt is "prompt".'
    assert logged(lines({"context": "T", "answer": form.format(said)})) == [(None, ["T"], said)]


def test_a_printed_document_is_never_run(tmp_path):
    assert documents_in(f"[Document(page_content='A.', id=open({str(tmp_path / 'made')!r}, 'w'))]") == ["A."]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "cell",
    [
        "[Document(page_content='A.'), Docu",
        "[Document(id=7a, content: 'A...', meta: {})]",
        '[{"text": "Rain',
        "[(Document(metadata={}, page_content='A.'), 0.3)]",
        "[NodeWithScore(node=TextNode(relationships={<NodeRelationship.SOURCE: '1'>: 1}, text='A.'), score=0.3)]",
    ],
)
def test_documents_that_cannot_be_read_back_are_not_taken_for_prose(cell):
    with pytest.raises(
        rteframe.InputError, match=r"line 2, column 'contexts': holds documents that were cut short.*JSON"
    ):
        documents_in(cell)


@pytest.mark.parametrize(
    "cell", ['{"name": "Cafe", "stars": 4}', "Document(page_content='x') makes one.", "f(x=1)", "say(text='Hi')"]
)
def test_a_record_or_code_that_is_itself_the_evidence_stays_text(cell):
    assert documents_in(cell) == [cell]


def test_an_object_with_two_possible_texts_is_refused():
    with pytest.raises(rteframe.InputError, match=r"'content', 'text' could each be.*text=contexts\.FIELD"):
        rteframe.read(lines({"contexts": [{"content": "A.", "text": "B."}], "answer": "H"}))


@pytest.mark.parametrize("role", ["id", "group", "label", "question", "hypothesis"])
def test_nested_data_is_reported_with_its_column_and_option(role):
    with pytest.raises(rteframe.InputError, match=rf"column 'info'.*{role}=info\.FIELD: 'key'"):
        rteframe.read(lines({"context": "T", "answer": "H", "info": {"key": "x"}}), f"table:{role}=info")
