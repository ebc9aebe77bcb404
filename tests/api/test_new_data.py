"""What a saved system brings along from its training, and what it makes of new data."""

import pytest

import rteframe
from tests.support import DEMO, write

LOG = "context,answer,reference,label\nA cat sat.,Dogs bark.,A cat sat.,yes\nHens lay.,Hens lay.,Cows moo.,no\n"
TEST = DEMO / "demo_test.xml"


def table(name, rows):
    return write(name, "\n".join(["text,hypothesis,label", *rows]))


@pytest.fixture
def trained_on_references(cli):
    write("train.csv", LOG)
    options = ["--scorer=dice", "--reader=table:hypothesis=reference", "--name=mine", "--save-fitted=saved"]
    cli("run", "--train=train.csv", "--test=train.csv", *options)


@pytest.mark.parametrize(
    "line", ["predict log.csv --fitted=saved", "predict log.csv --run=mine", "run --test=log.csv --fitted=saved"]
)
def test_a_file_that_reads_in_two_ways_is_refused(cli, trained_on_references, line):
    write("log.csv", LOG)
    error = cli(*line.split(), status=2).err
    assert "--reader table:hypothesis=reference" in error
    assert "other hypotheses" in error
    cli(*line.split(), "--reader=table")


def test_a_file_that_reads_in_one_way_is_read_so(cli, trained_on_references):
    for column in ("answer", "reference"):
        write("log.csv", f"context,{column}\nA cat sat.,{column}\n")
        assert [row["hypothesis"] for row in cli.json("predict", "log.csv", "--fitted=saved")] == [column]


@pytest.mark.parametrize("container", [list, iter])
def test_records_in_memory_that_read_in_two_ways_are_refused(trained_on_references, container):
    with pytest.raises(rteframe.InputError, match="two ways"):
        rteframe.load("saved").predict(container([{"context": "a", "answer": "b", "reference": "c"}]))


def test_labels_that_read_in_two_ways_are_refused_in_a_test(cli):
    write("pairs.csv", "text,hypothesis,label,old\na b,a,yes,no\nc d,e,no,yes\n")
    cli("run", "--train=pairs.csv", "--test=pairs.csv", "--reader=table:label=old", "--save-fitted=saved")
    assert "other labels" in cli("run", "--fitted=saved", "--test=pairs.csv", status=2).err


@pytest.mark.parametrize(
    "line",
    [
        "run --test T --scorer dice",
        "run --test T --train T",
        "run --data demo --cv 2",
        "run",
        "predict T --data demo",
        "predict T --run subvcos",
        "run --data demo-search",
        "run --data demo --metric f1",
        "predict T --classes 3",
        "predict T --language german",
        "predict T --train-limit 5",
        "run --test T --limit 10 --seed 3",
        "run --test T --decider logistic",
    ],
)
def test_options_that_a_saved_system_would_ignore_are_refused(cli, line):
    cli("run", "--save-fitted=saved")
    cli(*(TEST if word == "T" else word for word in line.split()), "--fitted=saved", status=2)


def test_a_setting_that_a_saved_system_brings_along_is_named(cli):
    write("train.csv", "text,hypothesis,label\na b,a,0\nc d,e,1")
    write("test.csv", "text,hypothesis,label\nf g,f,1\nh i,j,0")
    cli("run", "--scorer=dice", "--train=train.csv", "--test=train.csv", "--reader=table:positive=0", "--save-fitted=s")
    assert "by table:positive=0" in cli("run", "--fitted=s", "--test=test.csv").err


@pytest.mark.parametrize(("reader", "told"), [("table:encoding=cp1251", True), ("table", False)])
def test_predict_says_when_it_reads_with_the_training_files_options(cli, reader, told):
    write("pairs.csv", "text,hypothesis,label\na b,a,yes\nc d,e,no\n")
    cli("run", "--train", "pairs.csv", "--test", "pairs.csv", "--reader", reader, "--save-fitted", "checker")
    assert ("as the training set was" in cli("predict", "pairs.csv", "--fitted", "checker").err) == told


def test_predict_says_why_it_has_no_gold(cli):
    write("pairs.csv", "text,hypothesis,label\na b,a,entailmnet\nc d,e,no\n")
    assert "entailmnet" in cli("predict", "pairs.csv", "--scorer", "dice", "--decider", "threshold:value=0.5").err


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
