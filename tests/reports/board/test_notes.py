"""A run's warnings are shown wherever its figures are."""

import json
from pathlib import Path

import pytest

import rteframe
from rteframe._reports.formats.writers import FORMATS
from tests.reports.made import imported, rows

WARNING = "Pair p3 was in the training data."


def stored_with(name, wrong, **fields):
    run = imported(name, rows(60, kind=lambda n: "ab"[n < 30], group=lambda n: "xy"[n < 30]), wrong)
    file = Path(".rteframe/runs", run.id, "run.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))


def text(report, format):
    return " ".join(report.render(format).split())


@pytest.fixture
def _runs():
    stored_with("doubtful", range(3), warnings=[WARNING])
    stored_with("sound", range(30))


@pytest.mark.usefixtures("_runs")
@pytest.mark.parametrize("by", [None, "group", "kind", "data"])
def test_every_format_of_a_board_has_a_warning_and_a_public_one_only_says_that_there_is_one(by):
    board, public = rteframe.leaderboard(by=by), rteframe.leaderboard(by=by, public=True)
    assert [format for format in FORMATS if WARNING not in text(board, format)] == []
    assert f"Warning for doubtful: {WARNING}" in text(board, "table")
    assert [format for format in FORMATS if "p3" in text(public, format)] == []
    assert [format for format in FORMATS if "so it is not made public" not in text(public, format)] == []
    assert [bool(row["warnings"]) for row in public.to_json()] == [True, False]


@pytest.mark.usefixtures("_runs")
@pytest.mark.parametrize("by", [None, "kind"])
def test_every_format_of_a_comparison_and_an_explanation_has_a_warning(by):
    for report in (rteframe.compare("sound", "doubtful", by=by), rteframe.explain("doubtful", by=by)):
        assert [format for format in FORMATS if WARNING not in text(report, format)] == []


@pytest.mark.usefixtures("_runs")
def test_the_gate_shows_a_warning(cli):
    gate = cli("compare", "doubtful", "sound", "--fail-if-worse", status=3)
    assert f"Warning for doubtful: {WARNING}" in " ".join(gate.out.split())


def test_a_note_that_every_run_has_is_given_once_and_another_with_its_runs_name():
    stored_with("first", range(3), notes=["Shared.", "Its own."])
    stored_with("second", range(9), notes=["Shared."])
    assert text(rteframe.leaderboard(), "table").endswith("p < 0.05). Shared. Note on first: Its own.")


def test_a_run_below_chance_keeps_its_warning():
    imported("reversed", rows(60), range(55))
    (warning,) = rteframe.leaderboard().to_json()[0]["warnings"]
    assert "below chance" in warning
