import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.svm import SVC

import rteframe
from rteframe import Data, System
from tests.builtin.deciders.runs import fitted
from tests.support import number_in_text, scored_data

SMALL_GRID = "c=1+8,gamma=0.1+1"


def test_leaving_one_out_gives_scikit_learns_accuracy():
    random = np.random.default_rng(2)
    values = np.array([-1, 1, *random.uniform(-1, 1, 22).round(3)])
    labels = values + random.normal(0, 0.5, 24) > 0
    theirs = GridSearchCV(SVC(), {"C": [1, 8], "gamma": [0.1, 1]}, cv=LeaveOneOut()).fit(values[:, None], labels)
    ours = fitted(f"svm:{SMALL_GRID},folds=loo", values.tolist(), labels).decider["model"]["all"]
    assert ours["cv_accuracy"] == pytest.approx(theirs.best_score_)


def test_each_subtask_gets_its_own_model_and_confidences_agree_with_decisions():
    rows = [*range(20)] * 2, [n >= 10 for n in range(20)] + [n < 10 for n in range(20)], ["up"] * 20 + ["down"] * 20
    run = fitted(f"svm:{SMALL_GRID}", *rows)
    assert run.metrics["accuracy"] == run.metrics["average_precision"] == 1
    assert all((row["confidence"] > 0.5) == row["predicted"] for row in run.predictions())
    assert fitted(f"svm:{SMALL_GRID},per_group=false", *rows).metrics["accuracy"] == 0.5


def test_a_subtask_that_training_lacks_falls_to_a_model_of_all(caplog):
    values, labels = range(20), [n >= 10 for n in range(20)]
    data = Data(train=scored_data(values, labels, ["old"] * 20), test=scored_data([0, 19], [0, 1], ["new"] * 2, "t"))
    run = rteframe.run(System(number_in_text, f"svm:{SMALL_GRID}"), data)
    assert (run.metrics["accuracy"], list(run.decider["model"])) == (1, ["old", "all"])
    assert "lacks the subtask 'new'" in caplog.text


def test_forward_selection_keeps_only_the_groups_that_help():
    def columns(text, hypothesis):
        value = number_in_text(text, hypothesis)
        return {"first": 0, "constant": 1, "useful": value, "late": 2}

    data = Data(train=scored_data(range(30), [n >= 15 for n in range(30)]), cv=2)
    decider = f"svm:{SMALL_GRID},select=true,start=1,groups=*/first+*/constant+*/useful+*/late"
    model = rteframe.run(System(columns, decider), data).decider["model"]["all"]
    assert (model["groups"], model["features"]) == (["*/first", "*/useful"], 2)


def test_the_svm_refuses_what_it_cannot_finish_and_logistic_takes_it():
    rows = range(5001), [n % 1000 > 700 or n > 4000 for n in range(5001)]
    with pytest.raises(rteframe.InputError, match="--decider logistic"):
        fitted("svm", *rows)
    assert fitted("logistic", *rows).decider["feature"]["number_in_text"]["weight"] > 0


@pytest.mark.parametrize("decider", ["logistic", f"svm:{SMALL_GRID}"])
def test_deciders_work_on_search_data(decider):
    assert rteframe.run(System(["subvcos", "bm25", "dice"], decider), "demo-search").metrics["f1"] > 0.7


def test_svm_says_when_a_feature_set_is_for_no_subtask(caplog):
    rteframe.run(rteframe.System(["cosine", "dice"], "svm:c=1,gamma=1,sets=qa=1+IR=2"), "demo")
    assert "sets= has no effect for qa, as" in caplog.text
