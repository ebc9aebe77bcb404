"""The published counts and the reference figures, on real data."""

import subprocess
import sys
from xml.sax.saxutils import escape

import pytest

import rteframe
from rteframe import Data, System
from tests.support import triples, write


@pytest.mark.parametrize(
    ("name", "counts"), [("rte1", [567, 283, 800, 400]), ("rte2", [400, 210, 800, 400]), ("rte3", [800, 412, 800, 410])]
)
def test_the_challenges_counts(rte, name, counts):
    train, test = (rteframe.read(name, side=side) for side in ("train", "test"))
    assert [len(train), train.positive, len(test), test.positive] == counts
    assert any("only 400" in note for note in train.notes) == (name == "rte2")


@pytest.mark.parametrize(
    ("path", "pairs", "positive"),
    [
        ("rte2-original/RTE2_dev.xml", 800, 400),
        ("rte2-original/blind-test-data.xml", 800, None),
        ("rte3-german/RTE3-DE-dev-set.xml", 800, 410),
        ("rte3-german/RTE3-DE-test-set-GS.xml", 800, 409),
        ("contractnli/dev.json", 86_734, 1_039),
        ("contractnli/test.json", 171_037, 1_980),
        ("glue-rte/train.tsv", 2_490, 1_249),
        ("glue-rte/dev.tsv", 277, 146),
        ("glue-rte/test.tsv", 3_000, None),
        ("glue-rte-hf/train.parquet", 2_490, 1_249),
        ("glue-rte-hf/validation.parquet", 277, 146),
        ("superglue-cb/val.jsonl", 56, 23),
        ("sick/SICK_train.txt", 4_500, 1_299),
        ("sick/SICK_trial.txt", 500, 144),
        ("sick/SICK_test_annotated.txt", 4_927, 1_414),
        ("anli/dev.jsonl", 1_000, 334),
    ],
)
def test_the_samples_counts(cli, samples, path, pairs, positive):
    shown = cli.json("data", "show", samples / path)
    assert (shown["pairs"], shown["positive"], shown["unlabelled"]) == (pairs, positive or 0, 0 if positive else pairs)


@pytest.mark.parametrize(
    ("tsv", "reader", "parquet"),
    [
        ("glue-rte/train.tsv", None, "train"),
        ("glue-rte/dev.tsv", None, "validation"),
        ("glue-rte-hf/dev.tsv", "table:positive=0", "validation"),
    ],
)
def test_both_kinds_of_tsv_give_the_parquet_files_words(samples, tsv, reader, parquet):
    def words(rows):
        return [(text.split(), hypothesis.split(), label) for text, hypothesis, label in rows]

    assert words(triples(samples / tsv, reader)) == words(triples(samples / f"glue-rte-hf/{parquet}.parquet"))


def test_subvcos_and_cosine_on_rte3(cli, rte):
    for scorer in ("cosine", "subvcos"):
        assert cli.json("run", "--data", "rte3", "--scorer", scorer, "--decider", "threshold")["test"]["pairs"] == 800
    board = {run["name"]: run["metrics"]["accuracy"] for run in cli.json("leaderboard")}
    assert list(board) == ["subvcos", "cosine"]
    assert board == pytest.approx({"subvcos": 0.670, "cosine": 0.654}, abs=0.002)
    published = [row for row in cli.json("leaderboard", "--published") if row["published"]]
    assert 0.6175 in [row["metrics"]["accuracy"] for row in published]
    assert all(row["source"] and row["p_value"] is None for row in published)
    assert "† AUEB official" in cli("leaderboard", "--published", "--by", "group").out


@pytest.mark.parametrize("scorer", ["subvcos", "wordnet"])
def test_a_run_on_data_that_is_here_imports_neither_nltk_nor_scikit_learn(rte, wordnet, scorer):
    rteframe.run(scorer, save=False)
    command = [sys.executable, "-X", "importtime", "-m", "rteframe", "run", "--data", "rte3", "--scorer", scorer]
    imported = {
        line.split()[-1].split(".")[0]
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "numpy" in imported
    assert not imported & {"nltk", "sklearn", "torch", "matplotlib"}


def test_subvcos_on_german(samples):
    sides = {
        "train": samples / "rte3-german/RTE3-DE-dev-set.xml",
        "test": samples / "rte3-german/RTE3-DE-test-set-GS.xml",
    }
    assert rteframe.run("subvcos", Data(**sides, language="german")).metrics["accuracy"] == pytest.approx(
        0.654, abs=0.015
    )


def test_aueb_on_rte3(rte):
    run = rteframe.run(System(preset="aueb"), "rte3")
    assert {name: model["features"] for name, model in run.decider["model"].items()} == {
        "IE": 64,
        "IR": 31,
        "QA": 23,
        "SUM": 54,
    }
    # What the system gives, not a target. The margin is for another scikit-learn's fit.
    assert (run.metrics["accuracy"], run.metrics["average_precision"]) == pytest.approx((0.621, 0.677), abs=0.005)
    by_subtask = {name: group["accuracy"] for name, group in run.groups.items()}
    assert by_subtask == pytest.approx({"IE": 0.505, "IR": 0.665, "QA": 0.710, "SUM": 0.605}, abs=0.006)


def test_lexical_on_rte3(rte):
    assert rteframe.run(System(preset="lexical"), "rte3").metrics["accuracy"] == pytest.approx(546 / 800, abs=0.002)


def write_as_tac(source, folder):
    topics = {}
    for pair in rteframe.read(source):
        _, hypothesis, text = pair.id.split("/")
        texts, hypotheses, gold = topics.setdefault(pair.group, ({}, {}, []))
        texts[text.split(":")[1]], hypotheses[hypothesis] = pair.text, pair.hypothesis
        if pair.label:
            gold.append(
                f'<H h_id="{hypothesis}"><text doc_id="{pair.group}" s_id="{text.split(":")[1]}" evaluation="YES"/></H>'
            )
    for name, (texts, hypotheses, _) in topics.items():
        # XML has no way to write a form feed.
        sentences = "".join(f'<S s_id="{key}">{escape(" ".join(text.split()))}</S>' for key, text in texts.items())
        write(f"{folder}/Topic_{name}/Corpus/d.xml", f'<DOC doc_id="{name}"><TEXT>{sentences}</TEXT></DOC>')
        listed = "".join(f'<H h_id="{key}"><text>{escape(text)}</text></H>' for key, text in hypotheses.items())
        write(f"{folder}/Topic_{name}/h.xml", f"<HYPOTHESES>{listed}</HYPOTHESES>")
    gold = "".join(f'<TOPIC t_id="{name}">{"".join(each[2])}</TOPIC>' for name, each in topics.items())
    write(f"{folder}/gold.xml", f"<entailment_corpus>{gold}</entailment_corpus>")
    return folder


def test_subvcos_on_contractnli_in_its_own_layout_and_in_tacs(samples):
    sides = {side: samples / f"contractnli/{name}.json" for side, name in (("train", "dev"), ("test", "test"))}
    run = rteframe.run("subvcos", Data(**sides))
    assert (run.to_json()["test"]["pairs"], run.to_json()["test"]["positive"]) == (171_037, 1_980)
    assert run.metrics["f1"] == pytest.approx(0.270, abs=0.02)
    assert len(str(run).splitlines()) < 25
    as_tac = rteframe.run("subvcos", Data(**{side: write_as_tac(path, side) for side, path in sides.items()}))
    assert as_tac.metrics == pytest.approx(run.metrics, abs=1e-9)
