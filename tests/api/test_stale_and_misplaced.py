"""Stored runs and imported files that no longer fit what the user has in hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import rteframe
from rteframe import Data, System, Workspace
from tests.support import plugin, write

PAIRS = pd.DataFrame([pair[:3] for pair in rteframe.read("demo")], columns=["text", "hypothesis", "label"])


def shown():
    return {row["name"]: row["id"] for row in rteframe.leaderboard().to_json()}


def test_an_export_is_refused_for_the_same_rows_in_another_order(cli):
    PAIRS.to_csv("test.csv", index=False)
    cli("run", "--train", "test.csv", "--test", "test.csv", "--name", "good")
    cli("export", "good", "--output", "accepted.csv")
    PAIRS[::-1].to_csv("test.csv", index=False)
    refusal = cli("import", "accepted.csv", "--name", "accepted", "--test", "test.csv", status=2).err
    assert "sentences of other pairs" in refusal


def test_predictions_may_hold_the_sentences_in_their_own_spelling():
    answers = PAIRS.assign(text=PAIRS.text.str.upper(), predicted=True).drop(columns="label")
    assert rteframe.import_run(answers, "loud", Data(test=PAIRS), id_column="none").metrics["recall"] == 1


@pytest.mark.parametrize("squash", [lambda z: np.exp(z - 60), lambda z: 1 / (1 + np.exp(-z - 30))])
def test_imported_scores_keep_every_digit(squash):
    scores = squash(np.random.default_rng(0).normal(PAIRS.label.astype(float)))
    run = rteframe.import_run(pd.DataFrame({"score": scores}), "tiny", Data(test=PAIRS), id_column="none")
    assert run.to_json()["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(PAIRS.label, scores))


def test_a_sweep_slices_by_the_columns_as_they_are_now():
    for domain in ("law", "news"):
        PAIRS.assign(domain=domain).to_csv("test.csv", index=False)
        board = rteframe.sweep(["dice"], Data("demo", test="test.csv"), by="domain")
        assert list(board.to_json()[0]["slices"]["domain"]) == [domain]
    assert list(rteframe.leaderboard(by="domain").to_json()[0]["slices"]["domain"]) == ["news"]


def test_a_name_follows_the_last_sweep_even_where_that_skipped_its_run():
    for scorer in ("subvcos", "levenshtein", "subvcos"):
        (row,) = rteframe.sweep([System(scorer, name="mine")], "demo").to_json()
        assert shown() == {"mine": row["id"]}


def test_a_run_whose_default_name_changes_says_so(cli):
    cli("run", "--scorer", "dice", "--normaliser", "stem")
    assert "was named dice/stem, and is now dice" in cli("sweep", "--scorer", "dice").err
    assert "was named" not in cli("run", "--scorer", "dice").err


def test_a_run_with_failures_never_replaces_a_complete_one(caplog):
    source = """
        def part(t, h):
            return None if Path("down").exists() and len(t.raw) % 4 == 0 else len(set(t.terms) & set(h.terms))
    """
    workspace = Workspace(plugins=[plugin(source)])
    complete = rteframe.run("mine", "demo", workspace=workspace)
    write("down", "")
    assert rteframe.run("mine", "demo", skip_failed=True, workspace=workspace).to_json()["failed"]
    assert rteframe.leaderboard().to_json()[0]["metrics"] == complete.to_json()["metrics"]
    assert "is not stored" in caplog.text
