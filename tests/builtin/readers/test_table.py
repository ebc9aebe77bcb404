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
    with pytest.raises(rteframe.InputError, match=r"no row for the test set.*'yes', 'no'"):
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


def test_a_topic_column_in_a_log_gets_no_note():
    path = write("a.csv", "topic,question,context,claim\nsport,q,t,h\nnews,r,v,j\n")
    assert (rteframe.read(path).groups, rteframe.read(path).notes) == (("sport", "news"), [])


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


@pytest.mark.parametrize("nothing", [{}, {"contexts": None}, {"contexts": []}, {"contexts": "[]"}, {"contexts": " "}])
def test_a_row_with_no_documents_is_kept_and_reported(nothing):
    path = lines({"contexts": "T", "answer": "H"}, {"answer": "I", **nothing}, {"contexts": "U", "answer": "J"})
    dataset = rteframe.read(path)
    assert [(pair.text.strip(), pair.hypothesis) for pair in dataset] == [("T", "H"), ("", "I"), ("U", "J")]
    assert dataset.notes == ["Rows with no documents or an empty text: 1, the first on line 2. They are kept."]


@pytest.mark.parametrize("nothing", [{}, {"response": None}])
def test_a_record_with_no_answer_is_kept_and_reported(nothing):
    dataset = rteframe.read(lines({"contexts": "T", "response": "H"}, {"contexts": "U", **nothing}))
    assert [(pair.text, pair.hypothesis) for pair in dataset] == [("T", "H"), ("U", "")]
    assert dataset.notes == ["Rows with an empty hypothesis: 1, the first on line 2. They are kept."]


def test_a_guessed_label_column_that_holds_no_labels_is_reported_with_the_way_to_drop_it():
    path = lines({"context": "T", "answer": "H", "gold": "Oslo"})
    with pytest.raises(InputError, match=r"unknown labels.*If 'gold' holds no labels.*table:label=none"):
        rteframe.read(path)


def test_a_short_row_of_a_csv_file_is_not_taken_for_one_with_no_documents():
    with pytest.raises(InputError, match="line 2: has no text"):
        rteframe.read(write("a.csv", "answer,context\nbroken\nline,T\n"))


ANSWERS = [{"by": "small", "words": "At nine.", "ok": "yes"}, {"by": "large", "words": "At ten.", "ok": "no"}]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_several_answers_become_pairs_with_their_own_fields(cli, name):
    log = pd.DataFrame({"context": ["T", "U"], "run": [{"tries": ANSWERS}, {"tries": ANSWERS[:1]}]})
    log.to_csv(name, index=False) if name == "a.csv" else log.to_json(name, orient="records", lines=True)
    reader = "table:hypothesis=run.tries.words,label=run.tries.ok,group=run.tries.by"
    assert triples(name, reader) == [("T", "At nine.", True), ("T", "At ten.", False), ("U", "At nine.", True)]
    rows = cli.json("predict", name, "--data=demo", "--reader", reader)
    assert [(row["group"], row["run"]["tries"]["by"]) for row in rows] == [
        (by, by) for by in ("small", "large", "small")
    ]


def test_a_plain_list_of_answers_becomes_pairs_unless_they_would_share_a_label():
    path = lines({"context": "T", "answer": ["H", "I"], "label": "no"}, {"context": "U", "answer": "J", "label": "no"})
    assert triples(path, "table:label=none") == [("T", "H", None), ("T", "I", None), ("U", "J", None)]
    assert triples(lines({"context": "T", "answer": ["H", "I"]}), "table:hypothesis=answer.1") == [("T", "I", None)]
    with pytest.raises(InputError, match=r"'answer' holds several answers.*'label' does not.*label=none"):
        rteframe.read(lines({"context": "T", "answer": ["H", "I"], "label": "no"}))


def test_a_null_answer_is_an_empty_one_and_is_reported():
    dataset = rteframe.read(lines({"contexts": ["T"], "answer": "H"}, {"contexts": ["T"], "answer": None}))
    assert [pair.hypothesis for pair in dataset] == ["H", ""]
    assert dataset.notes == ["Rows with an empty hypothesis: 1, the first on line 2. They are kept."]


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
