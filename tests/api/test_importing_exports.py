import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import rteframe
from rteframe import Data
from tests.support import write

PAIRS = pd.DataFrame([pair[:3] for pair in rteframe.read("demo")], columns=["text", "hypothesis", "label"])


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


def rows(path, delimiter=","):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "jsonl"])
@pytest.mark.parametrize("data", [["--data=demo"], ["--data=demo-search"], ["--data=demo", "--cv=3"]])
def test_export_then_import_gives_the_same_metrics_and_p_is_1(cli, data, format):
    run = cli.json("run", *data, "--retriever", "bm25:k=2", "--name", "ours")
    cli("export", "ours", "--output", f"out.{format}")
    assert cli.json("import", f"out.{format}", "--name", "copy", *data)["metrics"] == run["metrics"]
    result = cli.json("compare", "ours", "copy")
    assert (result["p_value"], result["difference"], result["fixed"], result["broken"]) == (1, 0, 0, 0)


def test_an_rte_run_file_is_ranked_and_comes_back(cli):
    run = cli.json("run", "--scorer", "cosine")
    heading, *lines = cli("export", "cosine", "--format", "rte").out.splitlines()
    best = max(cli.json("export", "cosine"), key=lambda row: row["confidence"])
    assert (heading, lines[0], len(lines)) == ("ranked: yes", f"{best['id']} YES", 100)
    imported = cli.json("import", write("run.txt", "\r\n".join([heading, *lines])), "--name", "copy")
    # The format has ranks and no scores, so tied pairs come back in some order.
    assert run["metrics"].keys() - imported["metrics"].keys() == {"brier", "ece"}
    assert imported["metrics"] == {key: run["metrics"][key] for key in imported["metrics"]} | {
        "average_precision": pytest.approx(run["metrics"]["average_precision"], abs=0.001)
    }
    assert (
        cli.json("import", write("run.txt", "\n".join(["ranked: no", *lines])), "--name", "b")["metrics"][
            "average_precision"
        ]
        is None
    )


def test_a_tac_submission_has_every_hypothesis_and_comes_back(cli):
    run = cli.json("run", "--data", "demo-search", "--decider", "threshold:value=0.99", "--name", "r")
    submission = cli("export", "r", "--format", "tac").out
    assert submission.count("<H ") == 12
    imported = cli.json("import", write("s.xml", submission), "--name", "copy", "--data", "demo-search")
    assert run["metrics"].keys() - imported["metrics"].keys() == {"brier", "ece", "roc_auc"}
    assert imported["metrics"] == {key: run["metrics"][key] for key in imported["metrics"]} | {
        "average_precision": None
    }
    wrong = write("s.xml", submission.replace('h_id="4"', 'h_id="5"', 1))
    assert (
        "missing: trams/4; extra: trams/5" in cli("import", wrong, "--name", "x", "--data", "demo-search", status=2).err
    )


def test_only_the_scored_pairs_can_go_out_and_come_back(cli):
    run = cli.json("run", "--data", "demo-search", "--retriever", "bm25:k=1", "--name", "r")
    cli("export", "r", "--scored-only", "-o", "out.csv")
    assert len(rows("out.csv")) == 13
    options = ["import", "out.csv", "--name", "copy", "--data", "demo-search"]
    assert "--partial" in cli(*options, status=2).err
    assert cli.json(*options, "--partial")["metrics"] == run["metrics"]


def test_missing_extra_and_repeated_ids_are_listed(cli):
    lines = [f"{number},yes" for number in [*range(103, 201), 150, 999]]
    error = cli("import", write("p.csv", "\n".join(["id,label", *lines])), "--name", "x", status=2).err
    assert "missing: 101, 102; extra: 999; repeated: 150" in error


def test_scores_alone_need_a_threshold_and_integer_labels_a_meaning(cli):
    gold = list(rteframe.read("demo"))
    write("s.csv", "\n".join(["id,score", *(f"{pair.id},{3 * pair.label}" for pair in gold)]))
    write("l.csv", "\n".join(["id,pred", *(f"{pair.id},{int(not pair.label)}" for pair in gold)]))
    for file, option in (("s.csv", ["--threshold", "2"]), ("l.csv", ["--positive", "0"])):
        assert option[0] in cli("import", file, "--name", "x", status=2).err
        assert cli.json("import", file, "--name", "x", *option)["metrics"]["accuracy"] == 1


def test_a_positive_label_matches_as_a_float_and_one_that_matches_nothing_is_reported(cli):
    write("p.csv", "\n".join(["id,pred", *(f"{pair.id},{float(pair.label)}" for pair in rteframe.read("demo"))]))
    assert cli.json("import", "p.csv", "--name", "x", "--positive", "1")["metrics"]["accuracy"] == 1
    assert "matches no row" in cli("import", "p.csv", "--name", "x", "--positive", "yes", status=2).err
