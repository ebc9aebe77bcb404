"""Which of a table's columns `import` takes for the predictions."""

import pandas as pd
import pytest

import rteframe
from rteframe import Data, InputError
from rteframe._reports.runs.run import result_of
from tests.support import write

GOLD = ["entailment", "neutral", "contradiction", "entailment"] * 2
SAID = [*GOLD[:6], "entailment", "neutral"]
TEST = [{"id": f"p{n}", "text": f"Text {n}", "hypothesis": f"Claim {n}", "label": word} for n, word in enumerate(GOLD)]
SCORES = [0.9 if word == "entailment" else 0.1 for word in SAID]


def imported(classes=2, options=None, **columns):
    frame = pd.DataFrame({"id": [row["id"] for row in TEST], **columns})
    return rteframe.import_run(frame, "theirs", Data(test=TEST, classes=classes), **(options or {}))


def accuracy(*arguments, **columns):
    return imported(*arguments, **columns).metrics["accuracy"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["y_pred", "predicted_label", "model_output", "Predictions", "predLabel", "y_hat"])
def test_a_usual_name_of_predictions_wins_over_label(name, classes):
    assert accuracy(classes, label=GOLD, **{name: SAID}) == 0.75


def test_the_command_scores_y_pred_and_says_so(cli):
    lines = [f"{pair.id},{int(pair.label)},1" for pair in rteframe.read("demo")]
    run = cli.json("import", write("p.csv", "\n".join(["id,label,y_pred", *lines])), "--name", "x", "--positive", 1)
    assert run["metrics"]["accuracy"] == 0.5
    assert "label = y_pred" in run["notes"][-1]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["label", "gold_label", "decision", "entailment_judgment"])
def test_a_column_that_repeats_the_gold_is_scored_only_by_name(name, classes):
    with pytest.raises(InputError, match=f"'{name}' repeats the gold.*--label-column"):
        imported(classes, **{name: GOLD})
    assert accuracy(classes, {"label_column": name}, **{name: GOLD}) == 1
    assert accuracy(classes, **{name: SAID}) == 0.75


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["expected_prediction", "prediction_target"])
@pytest.mark.parametrize(
    "answers",
    [SAID, [*SAID[:-1], "I cannot tell"], ["yes"] * 8, [int(word == "entailment") for word in SAID]],
    ids=["words", "one stray answer", "always yes", "integers"],
)
def test_a_guessed_column_that_equals_the_gold_is_refused_beside_labels_that_differ(name, answers, classes):
    columns = {name: GOLD, "answer": answers}
    with pytest.raises(InputError, match=f"'{name}' repeats the gold.*--label-column"):
        imported(classes, **columns)
    assert accuracy(classes, {"label_column": name}, **columns) == 1


def test_guessed_scores_that_equal_the_gold_are_refused_beside_labels_that_differ():
    with pytest.raises(InputError, match=r"'prob' repeats the gold.*--score-column"):
        imported(prob=[int(word == "entailment") for word in GOLD], answer=SAID)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_perfect_system_is_scored_beside_columns_that_agree_with_it(classes):
    two_way = [int(word == "entailment") for word in GOLD]
    assert accuracy(classes, y_pred=GOLD, label=GOLD, target=two_way, confidence=[1] * 8, genre=list("ab" * 4)) == 1


def test_a_gold_column_whose_integers_were_read_in_reverse_is_refused():
    with pytest.raises(InputError, match="repeats the gold"):
        imported(options={"positive": "1"}, label=[int(word != "entailment") for word in GOLD])


@pytest.mark.parametrize("label", [GOLD, [*GOLD[:-1], "neutral"]], ids=["the gold", "another edition of it"])
def test_an_unknown_column_of_labels_beside_label_must_be_named(label):
    with pytest.raises(InputError, match=r"label, roberta.*--label-column"):
        imported(label=label, roberta=SAID)
    assert accuracy(options={"label_column": "roberta"}, label=label, roberta=SAID) == 0.75


def test_the_gold_beside_a_score_is_never_the_decision():
    with pytest.raises(InputError, match="--label-column none"):
        imported(label=GOLD, score=SCORES)
    assert accuracy(options={"label_column": "none"}, label=GOLD, score=SCORES) == 0.75
    assert accuracy(options={"threshold": 0.5}, label=GOLD, score=SCORES) == 0.75


def test_predictions_that_are_probabilities_are_scores():
    assert accuracy(options={"label_column": "none"}, label=GOLD, y_pred=SCORES) == 0.75
    assert accuracy(y_pred=SCORES) == 0.75


def test_a_score_column_that_repeats_the_gold_is_refused():
    with pytest.raises(InputError, match=r"'score' repeats the gold.*--score-column"):
        imported(score=[int(word == "entailment") for word in GOLD])


def test_predictions_that_differ_must_be_chosen_between():
    with pytest.raises(InputError, match=r"pred_a, pred_b.*--label-column"):
        imported(pred_a=SAID, pred_b=SAID[::-1])
    assert accuracy(prediction=[f"Answer {n}" for n in range(8)], predicted=SAID) == 0.75


def test_what_predict_adds_to_an_export_is_not_mistaken_for_the_export(cli):
    cli("run", "--name", "first")
    cli("export", "first", "--output", "first.csv")
    second = cli.json("run", "--scorer", "levenshtein", "--name", "second")
    cli("predict", "first.csv", "--run", "second", "--output", "both.csv")
    command = ["import", "both.csv", "--name", "x"]
    assert "predicted, predicted_2" in cli(*command, status=2).err
    command += ["--label-column", "predicted_2"]
    assert "confidence, confidence_2" in cli(*command, status=2).err
    assert cli.json(*command, "--score-column", "confidence_2")["metrics"] == second["metrics"]


@pytest.mark.parametrize(
    "scores",
    [[0.7, 0.99, 0.9, 0.8, 0.6, 0.95, 0.7, 0.9], [0.99, 0.6, 0.7, 0.98, 0.97, 0.8, 0.85, 0.9]],
    ids=["the noes are surer", "the yeses are surer"],
)
def test_scores_of_the_winning_class_give_no_ranking_figures(scores):
    run = imported(label=SAID, score=scores)
    assert (run.metrics["accuracy"], run.metrics["average_precision"]) == (0.75, None)
    assert "--score-column score" in result_of(run).record.warnings[0]
    assert imported(options={"score_column": "score"}, label=SAID, score=scores).metrics["average_precision"]
    with pytest.raises(InputError, match="--label-column none"):
        imported(options={"threshold": 0.5}, label=SAID, score=scores)


def test_our_own_high_scores_stay_though_each_fold_had_its_own_cut():
    scores = [0.9, 0.81, 0.7, 0.8, 0.9, 0.6, 0.9, 0.7]
    assert imported(predicted=SAID, confidence=scores).metrics["average_precision"] is not None


@pytest.mark.parametrize("said", [["yes", "no"] * 4, ["yes"] * 8, ["good", "bad"] * 4])
def test_a_positive_label_that_matches_no_row_is_refused(said):
    with pytest.raises(InputError, match="--positive matches no row"):
        imported(options={"positive": "1"}, predicted=said)


def test_a_system_may_always_say_no():
    assert accuracy(options={"positive": "1"}, predicted=[0] * 8) == 0.5


def test_a_full_stop_does_not_turn_a_yes_into_a_no():
    said = ["Yes." if word == "entailment" else "No." for word in SAID]
    assert accuracy(options={"positive": "yes"}, predicted=["yes", *said[1:]]) == accuracy(predicted=said) == 0.75
