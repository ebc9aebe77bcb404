"""BEIR folders."""

import json
from pathlib import Path

import pytest

import rteframe
from tests.support import write


@pytest.fixture
def beir():
    write(
        "beir/corpus.jsonl",
        '{"_id": "d1", "title": "Cats", "text": "They purr."}\n{"_id": "d2", "text": "Dogs bark."}\n',
    )
    write("beir/queries.jsonl", '{"_id": "q1", "text": "cats purr"}\n{"_id": "q2", "text": "dogs"}\n')
    write("beir/qrels/train.tsv", "query-id\tcorpus-id\tscore\nq2\td2\t2\n")
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\td1\t1\nq1\td2\t0\n")
    return Path("beir")


def add(path, *lines):
    write(path, path.read_text() + "".join(f"{line}\n" for line in lines))


@pytest.mark.parametrize(
    ("line", "field"), [('{"_id": "d3", "body": "Birds."}', "text"), ('{"text": "Birds."}', "_id")]
)
def test_a_beir_document_without_its_text_or_id_is_refused(beir, line, field):
    add(beir / "corpus.jsonl", line)
    with pytest.raises(rteframe.InputError, match=f"line 3: has no '{field}' field"):
        rteframe.read(beir)


def test_beirs_test_split_trains_only_where_it_is_named(beir):
    (beir / "qrels/train.tsv").unlink()
    with pytest.raises(rteframe.InputError, match="say which split"):
        rteframe.read(beir, side="train")
    assert list(rteframe.read(beir, "beir:split=test", side="train")) == list(rteframe.read(beir))


def test_beir_takes_each_sides_own_split(cli, beir):
    assert [pair[:3] for pair in rteframe.read(beir)] == [
        ("Cats They purr.", "cats purr", True),
        ("Dogs bark.", "cats purr", False),
    ]
    assert list(rteframe.read(beir / "qrels/train.tsv")) == list(rteframe.read(beir, side="train"))
    finished = cli("run", "--train", beir, "--test", beir, "--format", "json")
    assert (json.loads(finished.out)["metrics"]["f1"], finished.err) == (1, "")


@pytest.mark.parametrize(("line", "lacked"), [("q1\td9\t1", "document 'd9'"), ("q9\td1\t1", "query 'q9'")])
def test_beir_gold_that_names_what_is_missing_gets_a_warning_unless_most_does(beir, caplog, line, lacked):
    whole = list(rteframe.read(beir))
    add(beir / "qrels/test.tsv", line)
    assert list(rteframe.read(beir)) == whole
    assert f"line 4: the gold names {lacked}, which the folder lacks. Such lines are left out: 1 of 3" in caplog.text
    add(beir / "qrels/test.tsv", line, line)
    with pytest.raises(rteframe.InputError, match="most lines: 3 of 5"):
        rteframe.read(beir)


@pytest.mark.parametrize(
    "qrels", ["q1\td1\t1\n", "qid\tcid\tscore\nq1\td1\t1\n", "q\td\trel\nq1\td1\t1\n", "q1\t0\td1\t1\n"]
)
def test_beir_judgements_need_no_particular_header(beir, qrels):
    whole = list(rteframe.read(beir))
    write(beir / "qrels/test.tsv", qrels)
    assert list(rteframe.read(beir)) == whole


def test_a_beir_pair_that_is_judged_both_ways_is_refused(beir, caplog):
    add(beir / "qrels/test.tsv", "q1\td1\t2")
    assert (rteframe.read(beir).positive, caplog.text) == (1, "")
    add(beir / "qrels/test.tsv", "q1\td1\t0")
    with pytest.raises(rteframe.InputError, match="query 'q1' with document 'd1'"):
        rteframe.read(beir)


@pytest.mark.parametrize(
    ("document", "judgements", "texts", "note"),
    [
        ({"_id": "q1", "title": "Pets", "text": "cats  purr"}, [], 2, "were left out of the corpus: 1"),
        ({"_id": "q1", "text": "Another text."}, [], 3, ""),
        ({"_id": "d3", "text": "cats purr"}, [], 3, ""),
        ({"_id": "q1", "text": "cats purr"}, ["q1\tq1\t1"], 3, ""),
    ],
)
def test_a_beir_querys_own_copy_is_left_out_unless_it_is_relevant(beir, document, judgements, texts, note):
    add(beir / "corpus.jsonl", json.dumps(document))
    add(beir / "qrels/test.tsv", *judgements)
    dataset = rteframe.read(beir)
    assert len({pair.text for pair in dataset}) == texts
    assert [note in each for each in dataset.notes] == ([True] if note else [])


def test_a_copy_that_another_beir_query_needs_is_hidden_from_its_own_query_alone(beir, monkeypatch):
    add(beir / "corpus.jsonl", '{"_id": "q1", "text": "cats purr"}')
    add(beir / "qrels/test.tsv", "q2\tq1\t1")
    assert [pair.id[7:] for pair in rteframe.read(beir)] == ["q1/d1", "q1/d2", "q2/d1", "q2/d2", "q2/q1"]
    monkeypatch.setattr("rteframe_builtin.readers.beir._MOST_LISTED_PAIRS", 5)
    assert "lowers the figures" in rteframe.read(beir).notes[0]


def test_too_few_hypotheses_for_the_folds_are_blamed_on_the_limit(cli, beir):
    add(beir / "qrels/train.tsv", "q1\td1\t1")
    assert "--limit" in cli("run", "--train", beir, "--cv", 2, "--limit", 2, status=2).err
    assert "--limit" not in cli("run", "--train", beir, "--cv", 3, status=2).err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("q1\td1\tNaN\n", "line 2: the score 'NaN' is not a number"),
        ("q1\td1\thigh\n", "line 2: the score 'high' is not a number"),
        ("", "has a header and no judgements"),
    ],
)
def test_beir_judgements_that_say_nothing_are_refused(beir, rows, message):
    write(beir / "qrels/test.tsv", f"query-id\tcorpus-id\tscore\n{rows}")
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(beir)
