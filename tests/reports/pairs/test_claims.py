"""Questions, places, `checked_as` and skipped parts, in every output but the page."""

import csv
import json

import pytest

import rteframe
from rteframe import Data
from tests.reports.pairs.checker import CHECKER

DOCUMENTS = ["Dogs ride free.", "The port is old. The ferry leaves at noon."]
LOG = [
    {"id": "a", "question": "When?", "contexts": DOCUMENTS, "answer": "It leaves at noon. Hello you. Lunch sells."},
    {"id": "b", "question": "Who?", "contexts": DOCUMENTS, "answer": "Hello there."},
]
SKIPPED = [[{"start": 19, "end": 29, "reason": "greeting"}], [{"start": 0, "end": 12, "reason": "greeting"}]]


@pytest.fixture
def run():
    return rteframe.run(CHECKER, Data(test=[row | {"label": row["id"] == "b"} for row in LOG]))


@pytest.fixture(params=["predict", "export"])
def predictions(request):
    if request.param == "predict":
        return rteframe.predict(LOG, CHECKER)
    return request.getfixturevalue("run").predictions()


def lines_of(report, format):
    return [" ".join(line.replace("|", " ").split()) for line in report.render(format).splitlines()]


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_skipped_parts_stand_in_their_place_among_the_claims(predictions, format):
    lines = lines_of(predictions, format)
    first = lines.index("supported 1.000 It leaves at noon.")
    assert lines[first + 1 : first + 6] == [
        "Checked as: The ferry leaves at noon.",
        "doc 2 The ferry leaves at noon.",
        "doc 2 The port is old.",
        "skipped Hello you. (greeting)",
        "unverified 0.000 Lunch sells.",
    ]
    shown = " ".join(lines)
    assert "Pair a: no. When?" in shown
    assert "skipped Hello there. (greeting) There is no claim." in shown
    assert "Skipped as asserting nothing: 2 parts." in shown


def test_json_has_the_question_once_and_every_place(predictions):
    rows = predictions.to_json()
    assert [row["skipped"] for row in rows] == SKIPPED
    assert [(key, value) for key, value in rows[0].items() if "question" in key] == [("question", "When?")]
    claim = rows[0]["claims"][0]
    assert (claim["start"], claim["end"], claim["checked_as"]) == (0, 18, "The ferry leaves at noon.")
    assert (claim["evidence"][0]["start"], claim["evidence"][0]["end"]) == (17, 42)


def test_csv_has_the_question_and_the_skipped_parts(predictions):
    rows = list(csv.DictReader(predictions.render("csv").splitlines()))
    assert [json.loads(row["skipped"]) for row in rows] == SKIPPED
    assert [row["question"] for row in rows] == ["When?", "Who?"]


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_explain_shows_the_question_and_what_was_checked_and_skipped(run, format):
    lines = lines_of(rteframe.explain(run, "a"), format)
    assert {"question When?", "Checked as: The ferry leaves at noon.", "skipped Hello you. (greeting)"} <= set(lines)


def test_explain_gives_the_parts_as_export_does(run):
    explained = rteframe.explain(run, "a")
    exported = run.predictions().to_json()[0]
    for key in ("question", "claims", "skipped"):
        assert explained.to_json()[key] == exported[key]
    (row,) = csv.DictReader(explained.render("csv").splitlines())
    assert json.loads(row["skipped"]) == SKIPPED[0]
