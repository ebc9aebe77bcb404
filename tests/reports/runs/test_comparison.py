import pytest

import rteframe
from rteframe import Data, InputError, System
from tests.reports.made import imported, rows


def test_pairs_that_share_a_text_are_one_unit():
    test = rows(60, texts=6)
    # Twenty errors, but all on two texts.
    good, bad = imported("good", test), imported("bad", test, [n for n in range(60) if n % 6 < 2])
    compared = rteframe.compare(bad, good)
    assert compared.p_value == 0.5
    assert "over 6 texts" in " ".join(str(compared).split())
    assert "over 6 texts" in str(rteframe.leaderboard())


def test_a_precision_interval_allows_for_shared_texts():
    def width(texts):
        test = [(f"{1 if n % 20 < 16 else 0} t{n % texts}", f"h{n}", n % 20 < 12) for n in range(400)]
        train = [(f"{n % 2} other {n}", "h", n % 2 == 1) for n in range(200)]
        system = System(lambda text, _: float(text.raw[0]), "threshold:precision=0.6")
        low, high = rteframe.run(system, Data(train=train, test=test)).to_json()["precision_interval"]
        return high - low

    assert width(20) > 3 * width(400)


def test_a_run_against_itself_differs_by_nothing():
    run = imported("one", rows(20), [1])
    compared = rteframe.compare(run, run)
    assert (compared.p_value, compared.interval) == (1, (0, 0))


@pytest.mark.parametrize("metric", ["accuracy", "brier"])
def test_the_gate_fails_only_where_the_second_is_significantly_worse(cli, metric):
    test = rows(40)
    for name, wrong in (("good", 0), ("near", 2), ("bad", 12)):
        scores = [{"id": row["id"], "score": 0.9 if row["label"] != (n < wrong) else 0.1} for n, row in enumerate(test)]
        rteframe.import_run(scores, name, Data(test=test))
    gate = ["--metric", metric, "--fail-if-worse"]
    assert cli.json("compare", "good", "bad", *gate, status=3)["worse"]
    cli("compare", "good", "bad", "--metric", metric)
    cli("compare", "bad", "good", *gate)
    cli("compare", "good", "near", *gate)


def test_names_mean_the_table_that_they_share_and_several_are_listed():
    shared = [imported(name, rows(10), [0]) for name in "ab"]
    imported("b", rows(11))
    compared = rteframe.compare("a", "b").to_json()
    assert [compared[key]["id"] for key in ("first", "second")] == [run.id for run in shared]
    again = imported("a", rows(11))
    imported("a", rows(12))
    with pytest.raises(InputError, match=f"(?s)several tables.*{again.id}.*{shared[0].id} {shared[1].id}"):
        rteframe.compare("a", "b")


def test_the_same_pairs_are_compared_whatever_their_groups_and_order():
    plain, grouped = (
        imported("a", rows(10), [0, 1, 2]),
        imported("b", rows(10, group=lambda n: "xy"[n < 5])[::-1], [2, 7]),
    )
    compared = rteframe.compare(plain, grouped).to_json()
    assert plain.table != grouped.table
    assert (set(compared["fixed_ids"]), compared["broken_ids"]) == ({"p0", "p1"}, ["p7"])
    assert {name: group["fixed"] for name, group in compared["groups"].items()} == {"x": 0, "y": 2}
    relabelled = [row | {"label": not row["label"]} for row in rows(10)]
    with pytest.raises(InputError, match="different data"):
        rteframe.compare(plain, imported("c", relabelled))


def test_an_undefined_figure_is_null_and_is_not_tested(cli):
    test = rows(40, group=lambda n: "xy"[n < 20])
    imported("good", test)
    rteframe.import_run([{"id": row["id"], "predicted": False} for row in test], "never", Data(test=test))
    compared = cli.json("compare", "good", "never", "--metric", "precision")
    assert (compared["first"]["value"], compared["second"]["value"]) == (1, None)
    assert [compared[key] for key in ("difference", "interval", "p_value", "worse")] == [None] * 4
    assert compared["groups"]["x"] == {"first": 1, "second": None, "difference": None, "fixed": 0, "broken": 10}
    report = rteframe.compare("good", "never", metric="precision")
    assert report.render("csv").splitlines()[-1] == "all,1.0,,,0,20"
    assert "precision is undefined for B" in " ".join(str(report).split())
    gated = cli("compare", "good", "never", "--metric", "precision", "--fail-if-worse", status=2)
    assert "undefined" in gated.err
