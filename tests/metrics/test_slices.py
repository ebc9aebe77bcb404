import gzip
import json
from pathlib import Path

import pandas as pd
import pytest

import rteframe
from rteframe import Data, InputError
from tests.reports.made import imported, line, rows


def slices(by, **more):
    (found,) = rteframe.leaderboard(by=by, **more).to_json()[0]["slices"].values()
    return found


def sizes(by, **more):
    return {value: each["pairs"] for value, each in slices(by, **more).items()}


def test_each_value_of_a_column_has_its_size_figures_and_interval():
    imported("a", rows(30, model=lambda n: "t5" if n < 10 else "gpt"), wrong=[0, 1, 2, 29])
    t5 = slices("model")["t5"]
    assert (t5["pairs"], t5["accuracy"], t5["recall"], t5["balanced_accuracy"]) == (10, 0.7, 0.6, pytest.approx(0.7))
    assert t5["interval"][0] < 0.7 < t5["interval"][1]
    assert line(rteframe.leaderboard(by="model"), "gpt").split()[:3] == ["gpt", "20", "0.950"]
    assert sizes(["model", "label"]) == {"gpt × False": 10, "gpt × True": 10, "t5 × False": 5, "t5 × True": 5}
    explained = rteframe.explain("a", by="model").to_json()["slices"]["model"]["t5"]
    assert (explained["false_positive"], explained["false_negative"]) == (1, 2)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_list_counts_its_row_under_each_value(suffix):
    frame = pd.DataFrame(rows(6, edits=lambda n: [["swap", "negation"], ["swap", "swap"], []][n % 3]))
    {"csv": frame.to_csv, "parquet": frame.to_parquet}.get(
        suffix, lambda path: frame.to_json(path, orient="records", lines=True)
    )(f"test.{suffix}")
    rteframe.run("dice", Data("demo", test=f"test.{suffix}"))
    assert sizes("edits") == {"swap": 4, "negation": 2, "(none)": 2}


def test_compare_shows_where_the_second_gains_and_loses(cli):
    test = rows(40, source=lambda n: "news" if n < 20 else "chat")
    imported("a", test, range(10))
    imported("b", test, range(20, 24))
    found = cli.json("compare", "a", "b", "--by", "source")["slices"]["source"]
    assert {value: (each["difference"], each["fixed"], each["broken"]) for value, each in found.items()} == {
        "news": (0.5, 10, 0),
        "chat": (pytest.approx(-0.2), 0, 4),
    }
    assert found["news"]["p_value"] == pytest.approx(2 / 2**10)
    assert "-0.200" in line(cli("compare", "a", "b", "--by", "source").out, "chat")


def test_columns_enter_neither_id_nor_table_and_serve_the_tables_other_runs():
    bare = imported("bare", rows(8))
    assert imported("bare", rows(8, note=str), workspace=rteframe.Workspace("elsewhere")).id == bare.id
    assert imported("rich", rows(8, model=lambda n: n % 2)).table == bare.table
    assert sizes("model", name="bare") == {"0": 4, "1": 4}


def test_sentences_and_long_cells_are_not_stored():
    run = imported("a", rows(4, essay=lambda n: "word " * 100, model=str))
    stored = json.loads(gzip.decompress(Path(".rteframe/runs", run.id, "columns.json.gz").read_bytes()))
    assert [name for name, cells in stored.items() if cells] == ["id", "label", "model"]
    with pytest.raises(InputError, match="long cells"):
        slices("essay")
    with pytest.raises(InputError, match="Did you mean model"):
        slices("modle")


def test_any_run_is_sliced_by_label_length_and_overlap():
    test = [("a b " * (1 + n // 2), "a b" if n % 2 else "a c", n < 3) for n in range(8)]
    rteframe.run("dice", Data("demo", test=test))
    assert sizes("label") == {"entailment": 3, "not entailment": 5}
    assert sizes("length") == {"2": 2, "4": 2, "6": 2, "8": 2}
    assert sizes("overlap") == {"0.50": 4, "1.00": 4}


def test_thousands_of_values_are_summarised():
    imported("a", rows(2000, author=lambda n: f"u{max(n, 99)}", price=lambda n: n / 2))
    by_author = sizes("author")
    assert (len(by_author), by_author["u99"], by_author["(1,891 others)"]) == (11, 100, 1891)
    assert sizes("price") == dict.fromkeys(["0–249.5", "250–499.5", "500–749.5", "750–999.5"], 500)


@pytest.mark.parametrize(
    ("by", "metric", "noted"), [("label", "f1", True), ("label", "accuracy", False), ("length", "f1", False)]
)
def test_a_figure_that_follows_from_a_slices_one_label_is_noted(by, metric, noted):
    runs = [rteframe.run(scorer, "demo") for scorer in ("subvcos", "dice")]
    for report in (rteframe.leaderboard(runs, by=by, metric=metric), rteframe.compare(*runs, by=by, metric=metric)):
        assert ("with only one label" in " ".join(str(report).split())) == noted


def test_large_numbers_that_lie_close_together_keep_their_quartiles():
    imported("any", rows(400, time=lambda n: 1_700_000_000 + n))
    assert sizes("time") == {f"{1_700_000_000 + n}–{1_700_000_099 + n}": 100 for n in range(0, 400, 100)}


def test_more_than_a_dozen_numbers_are_cut_into_ranges():
    imported("any", rows(48, month=lambda n: 1 + n % 12, age=lambda n: 20 + n % 16))
    assert len(sizes("month")) == 12
    assert sizes("age") == {"20–23": 12, "24–27": 12, "28–31": 12, "32–35": 12}
