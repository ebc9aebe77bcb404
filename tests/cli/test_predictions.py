import csv
import json
import shutil
from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, plugin, write

OWN = """note,text,hypothesis,confidence
007,"A cat sat, twice.",A cat sat.,high
=SUM(A1),[bold]Dogs\x1b[31m bark.,@Hens lay.,-1.5
"""


def rows(path, delimiter=","):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.tsv", "\t")])
def test_predict_keeps_each_rows_columns_and_keeps_them_text(cli, name, delimiter):
    cli("predict", write("own.csv", OWN), "--data=demo", "--output", name)
    assert rows(name, delimiter) == [
        ["note", "text", "hypothesis", "confidence", "predicted", "confidence_2"],
        ["007", "A cat sat, twice.", "A cat sat.", "high", "true", "1.0"],
        ["'=SUM(A1)", "[bold]Dogs\\x1b[31m bark.", "'@Hens lay.", "-1.5", "false", "0.0"],
    ]


def test_json_lines_keep_values_as_they_were(cli):
    record = {"text": "=a \x1b\x9b", "hypothesis": "a", "tags": [1, {"b": None}]}
    line = cli("predict", write("own.jsonl", json.dumps(record)), "--data=demo", "--format", "jsonl").out
    assert json.loads(line) == record | {"predicted": True, "confidence": 1.0}
    assert line.strip().isprintable()


def test_an_input_is_never_overwritten_even_through_a_link(cli):
    own = write("own.csv", OWN)
    Path("link.csv").symlink_to(own)
    for target in ("./own.csv", "link.csv"):
        assert "is an input" in cli("predict", own, "--output", target, status=2).err
    with pytest.raises(rteframe.InputError, match="is an input"):
        rteframe.predict(own, data="demo").save(own)
    assert own.read_text() == OWN


def test_an_output_is_written_whole_or_not_at_all(cli):
    write("out.txt", "earlier")
    cli("predict", write("own.csv", OWN), "--data=demo", "--format", "trec", "--output", "out.txt", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["out.txt", "own.csv"]
    assert Path("out.txt").read_text() == "earlier"


def test_predict_fits_a_stored_run_again_and_refuses_where_anything_has_changed(cli):
    train, test = Path(shutil.copy(DEMO / "demo_train.xml", "train.xml")), DEMO / "demo_test.xml"
    options = ["--plugin", plugin("def part(t, h): return len(h.terms)")]
    cli(
        "run",
        *options,
        "--train",
        train,
        "--test",
        test,
        "--scorer=mine",
        "--scorer=cosine",
        "--decider=logistic",
        "--name=r",
    )
    assert cli.json("predict", test, "--run", "r", *options) == cli.json("export", "r")
    assert "is an input" in cli("predict", test, "--run", "r", *options, "--format=csv", "-o", train, status=2).err
    assert "give it again" in cli("predict", test, "--run", "r", status=2).err
    train.write_text(train.read_text().replace("Bergen", "Oslo"))
    assert "train.xml, has changed" in cli("predict", test, "--run", "r", *options, status=2).err
    plugin("def part(t, h): return -len(h.terms)")
    assert "of its system has changed" in cli("predict", test, "--run", "r", *options, status=2).err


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


def test_a_file_to_label_is_read_like_the_training_file_but_needs_no_labels(cli):
    write(
        "train.csv", "src,stmt,verdict\n" + "".join(f"cat {n},{'cat' if n % 2 else 'dog'},{n % 2}\n" for n in range(8))
    )
    write("new.csv", "src,stmt\nhen 1,hen\n")
    data = ["--train", "train.csv", "--reader", "table:text=src,hypothesis=stmt,label=verdict,positive=1"]
    cli("run", *data, "--cv", 2, "--scorer", "dice")
    assert cli.json("predict", "new.csv", *data, "--scorer", "dice") == cli.json("predict", "new.csv", "--run", "dice")
    assert len(cli.json("predict", DEMO / "demo_test.xml", *data)) == 100
    assert len(cli.json("score", write("ints.csv", "text,hypothesis,label\na,b,0\n"))) == 1


def test_labelling_a_labelled_file_says_where_the_new_columns_are(cli):
    assert "confidence_2" in cli("predict", write("own.csv", OWN), "--data=demo").err
