import os

import pandas as pd
import pytest

import rteframe
from benchmarks import generated
from rteframe._api import searching
from tests.support import DEMO, write

QUESTIONS = [
    "How do I mount a USB drive?",
    "",
    "How do I mount a USB drive on an old Debian laptop without root?",
    "Why is my wifi slow?",
    "Mounting USB drives: how do I?",
    "Printer jams",
]


@pytest.fixture
def lines():
    return write("questions.txt", "\r\n".join(QUESTIONS))


def test_the_best_texts_come_with_line_numbers_scores_and_marked_terms(cli, lines):
    (match,) = cli.json("search", lines, "slow wifi")
    assert (match["id"], match["score"], match["matched"]) == ("4", 1, ["wifi", "slow"])
    assert "Why is my [wifi] [slow]?" in cli("search", lines, "slow wifi").out


def test_top_and_min_score_bound_the_output(cli, lines):
    assert len(cli.json("search", lines, "mount usb on debian", "--top", 2)) == 2
    assert [match["id"] for match in cli.json("search", lines, "mount usb on debian", "--min-score", 0.9)] == ["3"]


def test_a_tables_column_and_many_queries(cli):
    table = write("forum.csv", "id,body\nq7,wifi is slow\nq9,printer jams\n")
    found = cli.json("search", table, "--column", "body", "--queries", write("asked.txt", "printer\nwifi"))
    assert [(match["query_id"], match["id"]) for match in found] == [("1", "q9"), ("2", "q7")]
    assert "--column" in cli("search", table, "wifi", status=2).err


def test_a_search_dataset_is_a_collection(cli):
    assert cli.json("search", DEMO / "search_test", "bicycle hire")[0]["id"] == "trams/trams-a:5"


def test_self_finds_subsumption_and_mutual_finds_synonymy(cli, lines):
    one_way = {(match["query_id"], match["id"]): match["score"] for match in cli.json("search", lines, "--self")}
    assert all(query != text for query, text in one_way)
    assert one_way["1", "3"] == 1 > one_way["3", "1"]
    mutual = [
        (match["query_id"], match["id"], match["score"]) for match in cli.json("search", lines, "--self", "--mutual")
    ]
    assert sorted(sorted(match[:2]) for match in mutual) == [["1", "3"], ["1", "5"], ["3", "5"]]
    assert all(score == min(one_way[query, text], one_way[text, query]) for query, text, score in mutual)


@pytest.mark.parametrize("repeats", [0, 100])
@pytest.mark.parametrize("min_score", [None, -1, 0.45])
def test_the_index_gives_the_scores_of_scoring_everything(monkeypatch, repeats, min_score):
    texts = list(generated.sentences(300, 1, 4, 12))
    texts += texts[:2] * (repeats // 2)

    def scores():
        return [(match["query_id"], match["score"]) for match in rteframe.search(texts, top=3, min_score=min_score)]

    everything = scores()
    monkeypatch.setattr(searching, "_SCORED_WITHOUT_INDEX", 0)
    assert len(everything) > 50
    assert scores() == everything


def test_the_index_hands_the_scorer_nothing_below_the_lowest_score(monkeypatch):
    scored, one_column = [], searching._one_column
    monkeypatch.setattr(searching, "_SCORED_WITHOUT_INDEX", 0)
    monkeypatch.setattr(searching, "_one_column", lambda *given: scored.append(one_column(*given)) or scored[-1])
    rteframe.search(list(generated.sentences(300, 1, 4, 12)), min_score=0.45)
    assert scored[0].min() >= 0.45


def test_the_index_keeps_what_only_the_training_sides_weights_lift_to_the_lowest_score(monkeypatch):
    monkeypatch.setattr(searching, "_SCORED_WITHOUT_INDEX", 0)
    data = rteframe.Data(train=write("train.csv", "text,hypothesis,label\nowl a,a,yes\nowl b,c,no\n"))
    found = rteframe.search(["cat 1", "cat 2", "cat 3", "owl"], "cat owl", data=data, min_score=0.9)
    assert [match["text"] for match in found] == ["cat 1", "cat 2", "cat 3"]


def test_records_and_a_table_under_any_name_are_searched_by_column():
    records = [{"id": "a", "text": "usb drive"}, {"id": "b", "text": "slow wifi"}]
    for collection in (records, pd.DataFrame(records), write("t.txt", "id\ttext\na\tusb drive\nb\tslow wifi\n")):
        assert [(match["id"], match["text"]) for match in rteframe.search(collection, "usb text")] == [
            ("a", "usb drive")
        ]


def test_zero_is_a_match_where_scores_go_below_it():
    found = rteframe.search(["In Oslo.", "In Bergen."], "It is in Bergen.", "unmatched-names")
    assert [(match["id"], match["score"]) for match in found] == [("2", 0), ("1", -1)]


def test_a_collection_may_come_through_a_pipe(caplog):
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as stream:
        stream.write("a cat\nthe dog\n")
    with os.fdopen(reading):
        assert [match["text"] for match in rteframe.search(f"/dev/fd/{reading}", "cat")] == ["a cat"]
    assert not caplog.records
