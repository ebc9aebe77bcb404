import pytest

import rteframe
from rteframe import Data, InputError, System

STRINGS = System(["strings", "negation"], "logistic", name="all")


def names(runs):
    return sorted(run["name"] for run in runs)


def test_an_ablation_tests_each_system_against_the_whole(cli):
    runs = cli.json("sweep", "--ablate", "--scorer=subvcos", "--scorer=negation", "--decider=logistic")
    whole = "subvcos+negation/logistic"
    assert names(runs) == [whole, f"{whole} without negation", f"{whole} without subvcos"]
    assert {run["reference"] for run in runs} == {run["id"] for run in runs if run["name"] == whole}
    assert next(run for run in runs if run["name"].endswith("without negation"))["features"] == ["subvcos"]


def left_out(board):
    """By each reduced system's name, the whole system's features that it lacks."""
    features = {run["name"]: run["features"] for run in board.to_json()}
    whole = features.pop("all")
    return {name: [each for each in whole if each not in kept] for name, kept in features.items()}


def test_named_columns_and_groups_of_columns_are_dropped():
    board = rteframe.sweep(STRINGS, ablate=True, drop=["dice", "edits=levenshtein+strings/jaro*", "negation"])
    assert left_out(board) == {
        "all without dice": ["strings/dice"],
        "all without edits": ["strings/levenshtein", "strings/jaro-winkler"],
        "all without negation": ["negation/text", "negation/hypothesis"],
    }
    by_option = rteframe.run(System(["strings:without=dice", "negation"], "logistic"))
    reduced = rteframe.Workspace().get("all without dice")
    assert reduced.predictions().records() == by_option.predictions().records()
    assert "strings/dice" not in rteframe.explain(reduced, "103").render("json")


def test_the_feature_groups_of_the_decider_are_dropped_as_it_defines_them():
    system = System(["partial", "negation"], "svm:groups=partial/mean+partial+negation,c=1,gamma=1", name="all")
    board = rteframe.sweep(system, ablate=True, drop="groups")
    lacking = left_out(board)
    assert lacking["all without partial/mean"] == ["partial/mean"]
    assert len(lacking["all without partial"]) == 10
    assert not any(run["warnings"] for run in board.to_json())


@pytest.mark.parametrize(
    ("drop", "message"),
    [("dice+jacard", "Did you mean jaccard"), ("*", "every feature"), ("groups", "no feature groups")],
)
def test_what_cannot_be_dropped_is_refused(drop, message):
    with pytest.raises(InputError, match=message):
        rteframe.sweep(STRINGS, ablate=True, drop=drop)


def test_drop_alone_is_an_ablation(cli):
    runs = cli.json("sweep", "--scorer=strings", "--scorer=negation", "--decider=logistic", "--drop=dice")
    assert names(runs) == ["strings+negation/logistic", "strings+negation/logistic without dice"]


def test_a_feature_to_leave_out_must_exist():
    with pytest.raises(InputError, match="Did you mean strings/dice"):
        rteframe.run(System("strings", "logistic", without="strings/dise"))


def test_each_row_has_its_difference_from_the_whole_system_of_its_seed():
    system = System(["subvcos", "negation"], "logistic", name="all")
    board = rteframe.sweep(system, Data("demo", train_limit=20), seed=[0, 1], ablate=True)
    runs = {(run["name"], run["seed"]): run for run in board.to_json()}
    differences = []
    for seed in (0, 1):
        reduced = runs["all without subvcos", seed]
        compared = rteframe.compare(runs["all", seed]["id"], reduced["id"])
        assert reduced["difference"] == {"value": compared.difference, "interval": list(compared.interval)}
        assert runs["all", seed]["difference"] is None
        differences.append(compared.difference)
    assert f"{sum(differences) / 2:+.3f}" in next(row for row in str(board).splitlines() if "without subvcos" in row)
    assert {"difference", "difference_low", "difference_high"} <= board.records()[0].keys()


def test_the_summary_over_seeds_with_other_folds_has_the_mean_differences():
    system = System(["dice", "negation"], "logistic", name="all")
    board = rteframe.sweep(system, Data("demo", cv=2), ablate=True, seed=[0, 1])
    first, second = (run["difference"] for run in board.to_json() if run["name"] == "all without dice")
    low, high = ((one + other) / 2 for one, other in zip(first["interval"], second["interval"], strict=True))
    summary = board.render("markdown").partition("Systems by dataset")[2]
    line = next(line for line in summary.splitlines() if "without dice" in line)
    assert f"{(first['value'] + second['value']) / 2:+.3f}" in line
    assert f"{low:+.3f} to {high:+.3f}" in line
