def names(runs):
    return sorted(run["name"] for run in runs)


def test_an_ablation_tests_each_system_against_the_whole(cli):
    runs = cli.json("sweep", "--ablate", "--scorer=subvcos", "--scorer=negation", "--decider=logistic")
    whole = "subvcos+negation/logistic"
    assert names(runs) == [whole, f"{whole} without negation", f"{whole} without subvcos"]
    assert {run["reference"] for run in runs} == {run["id"] for run in runs if run["name"] == whole}
    assert next(run for run in runs if run["name"].endswith("without negation"))["features"] == ["subvcos"]
