from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import rteframe
from rteframe import Data, System
from tests.support import plugin

CLASSES = ["entailment", "neutral", "contradiction"]
CORNERS = """
    def part(t, h):
        place = int(t.raw.split()[0]) % 3
        return {"a": float(place == 0), "b": float(place == 2)}
"""


def rows(start=0):
    return [(f"{number} text", "h", CLASSES[number % 3]) for number in range(start, start + 30)]


DATA = Data(train=rows(), test=rows(30), classes=3)


class Probabilities:
    class_columns = ("e", "n", "c")

    def score(self, pairs):
        rows = np.eye(3)[[int(text.split()[0]) % 3 for text in pairs.texts.raw]] * 0.4 + 0.2
        return dict(zip("cen", rows.T[[2, 0, 1]], strict=True))


@pytest.fixture
def workspace():
    return rteframe.Workspace(plugins=plugin(CORNERS))


def classes_by(fitted):
    return [fitted.check(f"{number} text", "h").predicted_class for number in range(3)]


@pytest.mark.parametrize("decider", ["logistic", "svm:c=1,gamma=1", DecisionTreeClassifier(), LinearSVC()], ids=str)
def test_a_decider_learns_three_classes_and_its_confidence_is_entailments(workspace, decider):
    fitted = rteframe.fit(System("mine", decider), DATA, workspace=workspace)
    assert classes_by(fitted) == CLASSES
    assert np.argmax([fitted.check(f"{number} text", "h").confidence for number in range(3)]) == 0
    if isinstance(decider, str):
        fitted.save("saved")
        assert classes_by(rteframe.load("saved", workspace=workspace)) == CLASSES


def test_three_probabilities_need_no_training_and_are_one_feature_with_two_classes():
    assert classes_by(rteframe.fit(Probabilities, Data(classes=3))) == CLASSES
    cut = rteframe.fit(System(Probabilities, "threshold:value=0.7"), Data(classes=3))
    assert classes_by(cut) == ["neutral", "neutral", "contradiction"]
    assert rteframe.score([("0 t", "h")], Probabilities).to_json()[0]["scores"] == {"Probabilities": 0.6}


def test_two_way_and_three_way_runs_never_share_a_table(workspace):
    runs = [
        rteframe.run(System("mine", "logistic"), Data(train=rows(), cv=2, classes=n), workspace=workspace)
        for n in (2, 3)
    ]
    assert runs[0].table != runs[1].table
    assert ["folded" in str(run) for run in runs] == [True, False]


def test_a_part_that_did_not_ask_for_three_classes_never_gets_them():
    class Learner:
        def __init__(self, classes=7):
            assert classes == 7

        def fit(self, pairs, labels):
            assert labels.dtype == bool

        def score(self, pairs):
            return [int(text.split()[0]) % 3 for text in pairs.texts.raw]

    class TwoWay:
        def fit(self, features, labels, pairs):
            Path("fitted").touch()

        def decide(self, features, pairs):
            return features[:, 0], features[:, 0] > 0

    assert classes_by(rteframe.fit(System(Learner, DecisionTreeClassifier()), DATA)) == CLASSES
    for decider in (TwoWay, "threshold"):
        with pytest.raises(rteframe.InputError, match="only two classes"):
            rteframe.run(System("dice", decider), DATA)
    assert not Path("fitted").exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [("demo", "two classes"), ("demo-search", "search data"), (None, "no contradiction pair")],
)
def test_data_without_three_classes_is_refused(data, message):
    sides = {} if data else {"train": [row for row in rows() if row[2] != "contradiction"], "test": rows()}
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.run(System("dice", "logistic"), Data(data, classes=3, **sides))


def probabilities_of(rows):
    return np.array([[float(row[f"p_{name}"]) for name in CLASSES] for row in rows])


@pytest.mark.parametrize(("decider", "cv"), [("logistic", None), ("logistic", 3), (DecisionTreeClassifier(), None)])
def test_a_stored_run_exports_the_probability_of_each_class(workspace, decider, cv):
    data = Data(train=rows(), cv=cv, classes=3) if cv else DATA
    run = rteframe.run(System("mine", decider), data, workspace=workspace)
    exported = workspace.get(run.id).predictions().records()
    probabilities = probabilities_of(exported)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert probabilities[:, 0].tolist() == [row["confidence"] for row in exported]
    assert [CLASSES[place] for place in probabilities.argmax(axis=1)] == CLASSES * 10


def test_a_threshold_exports_its_scorers_probabilities_and_an_svm_has_none(workspace):
    exported = rteframe.run(Probabilities, DATA).predictions().records()
    assert probabilities_of(exported[:2]).tolist() == [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2]]
    by_svm = rteframe.run(System("mine", "svm:c=1,gamma=1"), DATA, workspace=workspace)
    assert "p_neutral" not in by_svm.predictions().records()[0]


def test_three_way_answers_are_folded_on_two_way_data_and_every_table_says_so(workspace):
    two_way = [(text, hypothesis, label == "entailment") for text, hypothesis, label in rows(30)]
    system = System("mine", "logistic")
    # Entailment is the commonest of three classes here, but not of two.
    train = [*rows(), ("60 text", "h", "entailment")]
    folded = rteframe.run(system, Data(train=train, test=two_way, classes=3), workspace=workspace)
    plain = rteframe.run(system, Data(train=train, test=two_way), workspace=workspace)
    assert folded.table == plain.table
    assert [row["predicted"] for row in folded.predictions()] == [True, False, False] * 10
    assert folded.metrics["accuracy"] == 1
    assert folded.to_json()["baseline"] == pytest.approx(2 / 3)

    board = rteframe.leaderboard(public=True, workspace=workspace)
    assert "data in memory, three-way" in board.render("markdown")
    for report in (folded, board, rteframe.compare(plain, folded)):
        assert "folded into two classes" in report.render("markdown")
    assert "folded into two classes" not in plain.render("markdown")
    fitted = rteframe.fit(system, DATA, workspace=workspace)
    assert rteframe.run(fitted, Data(test=two_way), save=False).to_json()["folded"]
