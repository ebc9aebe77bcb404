"""The table reader's tasks, sides and odd rows."""

import pandas as pd
import pytest

import rteframe
from rteframe import InputError
from tests.files.samples import CELLS, HEADER, delimited, lines, tsv
from tests.support import triples, write

SPLIT = pd.DataFrame(
    {
        "text": list("abcdef"),
        "hypothesis": list("axcxex"),
        "label": ["yes", "no"] * 3,
        "part": ["train", "dev", " Test", "test.", "", "train"],
        "tags": [["x", "y"], [], ["x"], [], [], []],
    }
)
BY_NUMBER = "table:text=1,hypothesis=2,label=3"


def test_a_split_column_gives_each_side_its_rows_under_their_numbers_in_the_file(cli):
    SPLIT.to_json("a.jsonl", orient="records", lines=True)
    run = cli.json("run", "--train", "a.jsonl", "--test", "a.jsonl", "--reader", "table:split=part")
    assert (run["train"]["pairs"], run["test"]["pairs"]) == (4, 2)
    test = rteframe.read("a.jsonl", "table:split=part")
    assert [pair.id for pair in test] == ["3", "4"]
    assert [row[-1] for row in test.source_rows[1]] == [["x"], []]
    new = write("new.csv", "text,hypothesis\na,b\n")
    assert len(cli.json("predict", new, "--train", "a.jsonl", "--reader", "table:split=part")) == 1


def test_a_split_column_that_leaves_a_side_empty_lists_its_values():
    with pytest.raises(rteframe.InputError, match=r"no row for the test side.*'yes', 'no'"):
        rteframe.read(SPLIT, "table:split=label")
    with pytest.raises(rteframe.InputError, match="split=prat names no column"):
        rteframe.read(SPLIT, "table:split=prat")


def test_a_first_row_labelled_entailment_is_not_taken_for_a_header():
    path = write("a.tsv", "a\tb\tentailment\nc\td\tneutral\n")
    assert triples(path, BY_NUMBER) == [("a", "b", True), ("c", "d", False)]


@pytest.mark.parametrize("title", ["Same", "entailment"])
def test_a_first_row_that_may_be_a_header_must_be_settled(title):
    path, reader = write("a.csv", f"First,Second,{title}\na,b,1\nc,d,0\n"), f"{BY_NUMBER},positive=1"
    with pytest.raises(InputError, match=r"header=true.*header=false"):
        rteframe.read(path, reader)
    assert triples(path, f"{reader},header=true") == [("a", "b", True), ("c", "d", False)]
    assert len(rteframe.read(path, f"{reader},header=false")) == 3


def test_a_topic_column_with_nothing_to_rank_only_groups_the_pairs(caplog):
    path = write("a.csv", "topic,text,hypothesis\nsport,t,h\nsport,u,i\nnews,v,j\n")
    dataset = rteframe.read(path)
    assert (dataset.task, [pair.group for pair in dataset]) == ("pairs", ["sport", "sport", "news"])
    assert rteframe.read(path, "table:topic=topic").task == "search"
    assert "3 of its 3 hypotheses have one text" in caplog.text


@pytest.mark.parametrize(
    ("names", "shown"), [(["IE", "ie"], "'IE' and 'ie'"), (["é", "e\u0301"], r"'\xe9' and 'e\u0301'")]
)
def test_groups_that_differ_only_in_writing_get_a_warning(cli, names, shown):
    assert shown in cli("data", "show", tsv("text hypothesis group", *(f"t h {name}" for name in names))).err


def test_search_data_with_one_text_a_hypothesis_has_no_map(cli):
    path = tsv("topic text hypothesis label", "a cats cats yes", "a rain snow no", "b dogs dogs yes", "b sun moon no")
    assert (
        cli.json("run", "--train", path, "--cv", 2, "--reader=table:topic=topic")["metrics"]["average_precision"]
        is None
    )
    assert "nothing to rank" in cli("leaderboard", "--metric", "average_precision", status=2).err
    assert [row["confidence"] for row in cli.json("export", "subvcos")] == [1, 0, 1, 0]
    assert "1.000" in cli("leaderboard").out
    cli("leaderboard", "--output", "board.html")


def test_a_topic_column_makes_search_data():
    rows = [[topic, text, "It shut.", label] for topic in "ab" for text, _, label in CELLS]
    path = write("a.csv", delimited([["topic", *HEADER], *rows]))
    assert (rteframe.read(path).task, rteframe.read(path).groups, len(rteframe.read(path))) == ("search", ("a", "b"), 8)
    assert rteframe.read(path, "table:group=topic").task == "pairs"


def test_a_null_answer_is_an_empty_one_and_is_reported():
    dataset = rteframe.read(lines({"contexts": ["T"], "answer": "H"}, {"contexts": ["T"], "answer": None}))
    assert [pair.hypothesis for pair in dataset] == ["H", ""]
    assert dataset.notes == ["Rows with an empty text or hypothesis: 1, the first on line 2. They are kept."]


@pytest.mark.parametrize(
    ("path", "reader", "side", "counts"),
    [
        ("wice/dev.jsonl", None, "test", (349, 115)),
        ("wice/test.jsonl", None, "test", (358, 111)),
        ("summedits/summedits_samsum.json", "table:positive=1,split=split", "train", (121, 48)),
        ("summedits/summedits_samsum.json", "table:positive=1,split=split", "test", (543, 194)),
        ("summedits/summedits_scitldr.json", "table:positive=1,split=split", "train", (115, 28)),
        ("summedits/summedits_scitldr.json", "table:positive=1,split=split", "test", (351, 117)),
        ("begin/begin_dev_wow.tsv", None, "test", (430, 180)),
        ("begin/begin_test_wow.tsv", None, "test", (3_607, 1_392)),
    ],
)
def test_the_published_counts(samples, path, reader, side, counts):
    dataset = rteframe.read(samples / path, reader, side=side)
    assert (len(dataset), dataset.positive, dataset.unlabelled) == (*counts, 0)
