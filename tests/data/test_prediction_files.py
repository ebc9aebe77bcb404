"""Predictions as other tools write them."""

import pytest

from tests.support import write

SEARCH = "topic,text,hypothesis,label\n" + "".join(
    f"the {topic},{text} {topic},{wanted},{'yes' if text == wanted else 'no'}\n"
    for topic in "ab"
    for wanted in ("cats", "dogs")
    for text in ("cats", "dogs", "owls")
)
PAIRS = "id,text,hypothesis,label\n7,a,h,yes\n8,b,h,no\n7,c,h,no\n9,d,h,yes\n"


@pytest.mark.parametrize("layout", ["topics", "a table", "one topic"])
def test_our_own_trec_run_imports_with_its_figures(cli, layout):
    table = write("a.csv", SEARCH.replace("the b", "the a") if layout == "one topic" else SEARCH)
    data = ["--data", "demo-search"] + ([] if layout == "topics" else ["--test", table])
    run = cli.json("run", *data, "--retriever", "bm25:k=2", "--name", "ours")
    cli("export", "ours", "--format", "trec", "--output", "ours.trec")
    imported = cli.json("import", "ours.trec", "--name", "again", *data, "--threshold", run["decider"]["threshold"])
    assert imported["metrics"] == pytest.approx(run["metrics"])


def test_a_trec_run_that_does_not_fit_says_why(cli):
    path = write("a.trec", "q Q0 d 1 0.5 tag\n")
    assert "not search data" in cli("import", path, "--name", "a", "--data", "demo", status=2).err
    assert "extra: q/d" in cli("import", path, "--name", "a", "--data", "demo-search", status=2).err
    write(path, "q Q0 d 1 0.5 tag\nq Q0\n")
    assert "line 2: expected" in cli("import", path, "--name", "a", "--data", "demo-search", status=2).err


@pytest.mark.parametrize("second", ["7", "7#2"])
def test_ids_that_the_test_data_repeats_are_matched_in_order(cli, second):
    theirs = write("theirs.csv", f"id,predicted\n9,no\n7,yes\n{second},no\n8,no\n")
    run = cli.json("import", theirs, "--name", "a", "--test", write("a.csv", PAIRS))
    assert (run["metrics"]["accuracy"], run["metrics"]["precision"]) == (0.75, 1)


def test_an_id_that_is_repeated_more_often_than_in_the_test_data_is_refused(cli):
    theirs = write("theirs.csv", "id,predicted\n7,yes\n7,no\n7,no\n8,no\n9,no\n")
    assert "repeated: 7" in cli("import", theirs, "--name", "a", "--test", write("a.csv", PAIRS), status=2).err


@pytest.mark.parametrize(("noes", "ranked"), [((0.99, 0.93), False), ((0.01, 0.71), True)])
def test_scores_of_the_winning_class_are_left_out(cli, noes, ranked):
    rows = f"id,label,score\n7,ENTAILMENT,0.71\n8,CONTRADICTION,{noes[0]}\n7#2,ENTAILMENT,0.88\n9,NEUTRAL,{noes[1]}\n"
    arguments = ["import", write("theirs.csv", rows), "--name", "a", "--test", write("a.csv", PAIRS)]
    assert (cli.json(*arguments)["metrics"]["average_precision"] is not None) == ranked
    assert cli(*arguments, "--score-column", "none").err == ""
