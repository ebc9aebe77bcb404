"""The same pairs and labels share one table, whatever their order, ids or file format."""

import json
import random
import re
import shutil

import pytest

import rteframe
from rteframe import Data, System, Workspace
from tests.reports.made import imported, rows
from tests.support import DEMO, ROOT, write

TEST = rows(60, group=lambda n: "xy"[n < 20], genre=lambda n: "abc"[n % 3])


def shuffled(items, seed=0):
    return random.Random(seed).sample(list(items), len(items))


def copy_of(test, *dropped):
    """In another order, and with ids that the original gives to other pairs."""
    return [
        {key: row[key] for key in row if key not in dropped} | {"id": f"p{n}"} for n, row in enumerate(shuffled(test))
    ]


def scored(name, test, wrong, workspace=None, **data):
    """A run that is wrong on the pairs with these claims' numbers, wherever the file has them."""
    said = []
    for row in test:
        number = int(re.search(r"\d+", row["hypothesis"])[0])
        yes = row["label"] != (number in wrong)
        said.append({"id": row["id"], "predicted": yes, "score": yes / 2 + number / 200})
    return rteframe.import_run(said, name, Data(test=test, **data), workspace=workspace)


def tables(**choices):
    return {each["table"] for each in rteframe.leaderboard(**choices).to_json()}


@pytest.fixture
def both_ways():
    """Two systems on one file, and the same two with the second on a copy."""
    workspaces = Workspace("one"), Workspace("two")
    for workspace, second_test in zip(workspaces, [TEST, copy_of(TEST, "group", "genre")], strict=True):
        scored("a", TEST, range(4), workspace)
        scored("b", second_test, range(2, 14), workspace)
    return workspaces


@pytest.mark.parametrize("choices", [{}, {"by": "genre"}, {"metric": "roc-auc"}, {"public": True}, {"baseline": "b"}])
def test_a_run_on_a_copy_has_every_figure_that_it_would_have_on_the_original(both_ways, choices):
    ignored = ("id", "signature", "created", "notes", "reference")
    plain, joined = (
        [{key: entry[key] for key in entry if key not in ignored} for entry in board.to_json()]
        for board in (rteframe.leaderboard(**choices, workspace=each) for each in both_ways)
    )
    assert joined == plain


def test_the_lists_of_errors_and_compare_match_up_the_pairs(both_ways):
    pages = [rteframe.leaderboard(workspace=each).render("html") for each in both_ways]
    plain, joined = (json.loads(re.findall(r'application/json">(.*)</script>', page)[-1]) for page in pages)
    assert [joined[key] for key in ("errors", "pairs", "strings")] == [
        plain[key] for key in ("errors", "pairs", "strings")
    ]

    plain, joined = (rteframe.compare("b", "a", by="genre", workspace=each).to_json() for each in both_ways)
    assert (joined["fixed_ids"], joined["broken_ids"]) == ([f"p{n}" for n in range(4, 14)], ["p0", "p1"])
    assert [joined[key] for key in ("p_value", "groups", "slices")] == [
        plain[key] for key in ("p_value", "groups", "slices")
    ]


def test_a_run_keeps_its_own_ids_and_lends_its_columns():
    first = scored("a", rows(60), range(4))
    second = scored("b", copy_of(rows(60, half=lambda n: f"half {n // 30}")), range(10))
    board = rteframe.leaderboard(by="half")
    assert [entry["slices"]["half"]["half 0"]["accuracy"] for entry in board.to_json()] == [26 / 30, 20 / 30]
    assert [list(run.predictions()) for run in board] == [list(run.predictions()) for run in (first, second)]
    assert tables(data=second.table) == {first.table}


def test_a_system_run_again_on_a_copy_replaces_its_row():
    scored("a", TEST, range(4))
    again = scored("a", copy_of(TEST), range(9))
    assert [run.id for run in rteframe.leaderboard()] == [again.id]


@pytest.mark.parametrize(
    "change",
    [
        lambda test: [test[0] | {"label": False}, test[1] | {"label": True}, *test[2:]],
        lambda test: [test[0] | {"text": test[2]["text"]}, test[1], test[2] | {"text": test[0]["text"]}, *test[3:]],
        lambda test: [test[0] | {"text": test[0]["text"].upper()}, *test[1:]],
    ],
    ids=["labels swapped", "texts swapped", "another spelling"],
)
def test_other_pairs_or_labels_have_their_own_table(change):
    scored("a", TEST, range(4))
    scored("b", shuffled(change(TEST)), range(4))
    assert len(tables()) == 2


def test_units_must_hold_the_same_pairs_however_they_are_named():
    scored("a", rows(60, set=lambda n: n // 3), range(4), unit="set")
    scored("b", copy_of(rows(60, kin=lambda n: f"k{n // 3}")), range(4), unit="kin")
    assert len(tables()) == 1
    scored("c", rows(60, set=lambda n: n % 20), range(4), unit="set")
    assert len(tables()) == 2


def test_cross_validated_runs_share_a_table_only_with_the_same_folds():
    renamed = [row | {"id": f"q{row['id']}"} for row in TEST]
    for name, train in {"a": TEST, "b": renamed, "c": shuffled(TEST)}.items():
        rteframe.run(System("text-length", name=name), Data(train=train, cv=3))
    table = {entry["name"]: entry["table"] for entry in rteframe.leaderboard().to_json()}
    assert table["a"] == table["b"] != table["c"]


def test_a_pair_that_is_there_twice_is_matched_by_its_id():
    test = [row | {"text": "Same.", "hypothesis": f"Claim {n % 2}."} for n, row in enumerate(rows(12))]
    compared = rteframe.compare(imported("a", test, [0, 3]), imported("b", shuffled(test), [0, 3]))
    assert (compared.fixed, compared.broken) == (rteframe.compare("a", "a").fixed,) * 2


def test_a_search_in_another_format_shares_the_table():
    system = System("dice", "threshold:value=0.3", retriever="bm25:k=20", name="folder")
    rteframe.run(system, Data(test=DEMO / "search_test"))
    pairs = shuffled(list(rteframe.read(DEMO / "search_test")))
    listed = [{"topic": f"t-{p.group}", "text": p.text, "hypothesis": p.hypothesis, "label": p.label} for p in pairs]
    write("search.jsonl", "\n".join(map(json.dumps, listed)))
    rteframe.run(System("dice", "threshold:value=0.3", name="table"), Data(test="search.jsonl"))
    assert len(tables()) == 1
    compared = rteframe.compare("folder", "table").to_json()
    assert (compared["fixed_ids"], compared["broken_ids"]) == ([], [])


def test_a_run_of_the_last_release_keeps_its_ids_when_a_copy_joins_it():
    released = ROOT / "tests/fixtures/released-0.2.0"
    shutil.copytree(released / "store", ".rteframe")
    before = {run.id: run.table for run in rteframe.leaderboard()}
    write("copy.jsonl", "\n".join(shuffled((released / "sentences-test.jsonl").read_text().splitlines())))
    new = rteframe.run(System("dice", "threshold:value=0.5", name="new"), Data(test="copy.jsonl"))
    after = {entry["id"]: entry["table"] for entry in rteframe.leaderboard().to_json()}
    assert after == before | {new.id: before["60a1b022ce1a"]}
