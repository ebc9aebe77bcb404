"""--unit, and the metric consistency."""

import numpy as np
import pytest

import rteframe
from rteframe import Data, Pair
from rteframe._reports.runs.run import result_of
from tests.support import number_in_text, write

SYSTEM = rteframe.System(number_in_text, "threshold:value=0.5")


def rows(units=20, size=3, wrong=(0, 1, 3, 9)):
    """`SYSTEM` is right on all rows but some."""
    return [
        {
            "text": f"{int((number % 2 == 0) != (number in wrong))} text {number}",
            "hypothesis": f"claim {number}",
            "label": number % 2 == 0,
            "template": f"t{number // size}",
            "half": number % 2,
        }
        for number in range(units * size)
    ]


def table(name, records):
    lines = [",".join(map(str, each)) for each in [records[0], *(record.values() for record in records)]]
    return write(name, "\n".join(lines))


def test_a_unit_stays_in_one_fold_and_is_stored_with_the_run(cli):
    run = cli.json("run", "--train", table("a.csv", rows()), "--cv", 5, "--unit", "template", "--scorer", "dice")
    folds = result_of(rteframe.Workspace().get(run["id"])).folds()
    assert np.array_equal(folds, np.repeat(folds[::3], 3))
    assert cli.json("leaderboard")[0]["units"] == "20 units"


def test_consistency_is_the_share_of_units_in_which_every_pair_is_right():
    rteframe.run(SYSTEM, Data(train=rows(), test=rows(), unit="template"))
    (row,) = rteframe.leaderboard(metric="consistency", by="half").to_json()
    assert row["metrics"]["consistency"] == pytest.approx(17 / 20)
    assert [each["consistency"] for each in row["slices"]["half"].values()] == pytest.approx([19 / 20, 17 / 20])


def test_consistency_counts_units_where_a_shared_text_joins_two():
    records = rows()
    records[6]["text"] = records[12]["text"]
    rteframe.run(SYSTEM, Data(train=records, test=records, unit="template"))
    (row,) = rteframe.leaderboard(metric="consistency").to_json()
    assert (row["metrics"]["consistency"], row["units"]) == (pytest.approx(17 / 20), "19 clusters")


def test_a_blank_cell_relates_its_pair_to_no_other():
    records = [record | {"template": ""} if number < 6 else record for number, record in enumerate(rows())]
    run = rteframe.run(SYSTEM, Data(train=records, test=records, unit="template"))
    assert run.metrics["consistency"] == pytest.approx(20 / 24)


@pytest.mark.parametrize(("column", "said"), [("templat", "no column 'templat'.*template"), ("empty", "is blank")])
@pytest.mark.parametrize("protocol", [{"cv": 5}, {"test": [record | {"empty": ""} for record in rows()]}])
def test_a_column_that_gives_no_units_is_refused(column, said, protocol):
    with pytest.raises(rteframe.InputError, match=said):
        rteframe.run(SYSTEM, Data(train=[record | {"empty": ""} for record in rows()], unit=column, **protocol))


@pytest.mark.parametrize("train", ["with.csv", "without.csv"])
def test_a_run_can_be_fitted_again_whether_or_not_its_training_side_has_the_column(cli, train):
    table("with.csv", rows())
    table("without.csv", [{key: record[key] for key in ("text", "hypothesis", "label")} for record in rows()])
    run = cli.json("run", "--train", train, "--test", "with.csv", "--unit", "template", "--scorer", "cosine")
    assert cli.json("explain", run["id"], "1")["features"]


def test_a_sample_takes_whole_units():
    run = rteframe.run(SYSTEM, Data(train=rows(), test=rows(), unit="template", limit=20))
    assert np.bincount(result_of(run).decisions.side.units).tolist() == [3] * 7


def test_runs_with_other_units_are_in_other_tables_and_cannot_be_compared():
    runs = [rteframe.run(SYSTEM, Data(train=rows(), test=rows(), unit=unit)) for unit in (None, "template", "half")]
    assert len({run.table for run in runs}) == len({run.id for run in runs}) == 3
    reordered = rteframe.run(SYSTEM, Data(train=rows(), test=rows()[::-1], unit="template"))
    assert rteframe.compare(runs[1], reordered).difference == 0
    for other in (runs[1], reordered):
        with pytest.raises(rteframe.InputError, match="cannot be compared"):
            rteframe.compare(runs[0], other)


def test_a_sweep_an_experiment_file_and_an_import_share_the_table_of_a_run(cli):
    data = ["--train", table("a.csv", rows()), "--test", "a.csv", "--unit", "template"]
    cli("run", "--scorer", "dice", *data)
    cli("sweep", "--scorer", "jaccard", *data)
    experiment = '[[data]]\ntrain = "a.csv"\ntest = "a.csv"\nunit = "template"\n[[system]]\nscorers = "cosine"'
    cli("sweep", write("e.toml", experiment))
    cli("import", write("p.csv", "id,label\n" + "".join(f"{n + 1},yes\n" for n in range(60))), "--name", "yes", *data)
    assert [row["units"] for row in cli.json("leaderboard")] == ["20 units"] * 4


def test_the_column_reaches_no_scorer():
    seen = []

    class Prying:
        def score(self, pairs):
            seen.append(dict(pairs.meta))
            return np.arange(len(pairs)) * 0.0

    rteframe.run(Prying, Data(train=rows(), cv=5, unit="template"))
    assert seen
    assert not any(seen)


def test_systems_that_fail_on_different_templates_are_told_apart_only_without_units():
    def compared(unit):
        runs = []
        for name, wrong in (("a", range(20)), ("b", range(20, 80))):
            answers = [{"id": n + 1, "label": (n % 2 == 0) != (n in wrong)} for n in range(200)]
            runs.append(rteframe.import_run(answers, name, Data(test=rows(units=10, size=20), unit=unit)))
        return rteframe.compare(*runs)

    assert compared(None).p_value < 0.001
    assert compared("template").p_value == pytest.approx(0.625)


def test_in_search_topics_with_one_unit_stay_in_one_fold():
    pairs = [
        Pair(f"text {topic} {n}", f"claim {topic}", n == 0, group=f"topic {topic}", meta={"firm": str(topic // 2)})
        for topic in range(12)
        for n in range(3)
    ]
    run = rteframe.run("dice", Data(train=rteframe.Dataset.from_pairs(pairs, task="search"), cv=3, unit="firm"))
    folds = result_of(run).folds()
    assert np.array_equal(folds, np.repeat(folds[::2], 2))
    assert run.metrics["consistency"] is not None
