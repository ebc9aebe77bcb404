"""Release 0.2.0 cached a list's score under the string that the list joins to. Such a row is served only if safe."""

import json
import shutil
from pathlib import Path

import pytest

import rteframe
from tests.support import ROOT

RELEASED = ROOT / "tests/fixtures/released-0.2.0"


@pytest.fixture
def workspace():
    shutil.copytree(RELEASED / "store", ".rteframe")
    return rteframe.Workspace(plugins=[RELEASED / "study.py"])


def calls():
    return len(Path("calls.log").read_text().splitlines()) if Path("calls.log").exists() else 0


def first_row(file):
    return json.loads((RELEASED / file).read_text().splitlines()[0])


def test_a_list_is_scored_again_and_then_served(workspace):
    row = first_row("answers-test.jsonl")
    for _ in range(2):
        rteframe.score([(row["contexts"], row["answer"])], "best-document", workspace=workspace)
        assert calls() == 1


def test_the_score_of_a_list_is_not_served_for_its_joined_string(workspace):
    row = first_row("answers-test.jsonl")
    scores = rteframe.score([(" ".join(row["contexts"]), row["answer"])], "best-document", workspace=workspace)
    assert (scores.values[0, 0], calls()) == (pytest.approx(7 / 8), 1)


def test_plain_strings_are_served_though_another_scorer_of_the_file_reads_documents(workspace):
    rteframe.score(RELEASED / "sentences-test.jsonl", "costly", workspace=workspace)
    assert calls() == 0


def test_a_judge_keeps_its_answers_for_lists(workspace, monkeypatch):
    options = json.loads((RELEASED / "expected.json").read_text())["runs"]["judge"]["options"].split()
    judge = options[options.index("--scorer") + 1]
    monkeypatch.setattr("rteframe_llm.server.Server.ask", lambda *_: pytest.fail("the judge was asked"))
    pair = next(iter(rteframe.read(RELEASED / "sentences-test.jsonl")))
    pairs = [(pair.text, pair.hypothesis), (pair.text.split(" ", 1), pair.hypothesis)]
    plain, listed = rteframe.score(pairs, judge, workspace=workspace).values[:, 0]
    assert plain == listed
