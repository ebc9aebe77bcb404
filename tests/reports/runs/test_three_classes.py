import pandas as pd
import pytest

import rteframe
from rteframe import Data, InputError, System
from tests.support import write

E, N, C = CLASSES = "entailment", "neutral", "contradiction"
GOLD, SAID = [E, E, N, N, N, C, C, C], [E, C, N, C, E, C, C, N]
TEST = [rteframe.Pair(f"{CLASSES.index(label)} t{n}", f"h{n}", label, f"p{n}") for n, label in enumerate(GOLD)]
DATA = Data(test=TEST, classes=3)


def imported(name, said, data=DATA, **more):
    return rteframe.import_run(pd.DataFrame({"id": [pair.id for pair in TEST], "predicted": said}), name, data, **more)


def test_accuracy_is_three_way_and_precision_is_entailments():
    run = imported("a", SAID).to_json()
    assert [run["metrics"][key] for key in ("accuracy", "precision", "recall")] == [0.5, 0.5, 0.5]
    assert run["metrics"]["balanced_accuracy"] == pytest.approx((1 / 2 + 1 / 3 + 2 / 3) / 3)
    assert (run["classes"], run["baseline"], run["confusion"][N]) == (3, 3 / 8, {E: 1, N: 1, C: 1})
    stored = rteframe.leaderboard().to_json()[0]
    assert (stored["confusion"], stored["metrics"]) == (run["confusion"], run["metrics"])
    assert "three-way" in str(rteframe.leaderboard())


def test_two_way_and_three_way_runs_never_meet():
    three, two = imported("a", SAID), imported("b", SAID, Data(test=TEST))
    assert (two.table != three.table, two.metrics["accuracy"]) == (True, 0.75)
    with pytest.raises(InputError, match="different data"):
        rteframe.compare(two, three)


def test_compare_and_explain_tell_neutral_from_contradiction():
    imported("a", SAID)
    imported("b", [*SAID[:3], N, E, N, C, C])
    compared = rteframe.compare("a", "b").to_json()
    assert (compared["fixed_ids"], compared["broken_ids"], compared["difference"]) == (["p3", "p7"], ["p5"], 1 / 8)
    errors = rteframe.explain("a").to_json()["errors"]
    assert {(each["id"], each["predicted_class"]) for each in errors} == {("p1", C), ("p3", C), ("p4", E), ("p7", N)}
    assert rteframe.explain("a", "p3").to_json()["gold_class"] == N


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "rte"])
def test_an_export_comes_back_with_its_classes(suffix):
    imported("a", SAID).predictions().save(f"out.{suffix}")
    again = rteframe.import_run(f"out.{suffix}", "again", DATA)
    assert [(row["predicted_class"], row["gold_class"]) for row in again.predictions()] == list(
        zip(SAID, GOLD, strict=True)
    )


def test_imported_labels_must_tell_three_classes():
    numbers = [CLASSES.index(label) for label in SAID]
    assert imported("a", numbers, positive="0", neutral="1", contradiction="2").metrics["accuracy"] == 0.5
    with pytest.raises(InputError, match="--neutral"):
        imported("b", numbers, positive="0")
    with pytest.raises(InputError, match="does not tell neutral from contradiction"):
        imported("b", ["yes", "no"] * 4)


def test_a_target_with_two_way_labels_or_none_gets_classes():
    system = System(lambda text, _: float(text.raw[0]), "logistic:c=100")
    target = [("0 a", "h", True), ("1 b", "h", False), ("2 c", "h", None)]
    found = rteframe.predict(target, system, Data(train=TEST, classes=3))
    assert [(row["predicted_class"], row["gold_class"]) for row in found] == [(E, E), (N, None), (C, None)]


def test_import_takes_the_label_columns_of_test_files_unless_there_are_scores():
    lines = [f"{pair.id},{label}" for pair, label in zip(TEST, SAID, strict=True)]
    assert (
        rteframe.import_run(write("a.csv", "\n".join(["id,gold_label", *lines])), "a", DATA).metrics["accuracy"] == 0.5
    )
    scored = write("b.csv", "\n".join(["id,gold_label,score", *(f"{each},0.9" for each in lines)]))
    assert rteframe.import_run(scored, "b", Data(test=TEST)).metrics["recall"] == 1


def test_a_dataframe_may_have_its_ids_as_its_index_or_be_in_order():
    frame = pd.DataFrame({"id": [pair.id for pair in TEST], "predicted": SAID})
    by_index = rteframe.import_run(frame.set_index("id")[::-1], "a", DATA)
    assert by_index.id == rteframe.import_run(frame[["predicted"]], "a", DATA, id_column="none").id
