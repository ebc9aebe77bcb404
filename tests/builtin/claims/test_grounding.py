import numpy as np
import pytest

import rteframe
from rteframe import Data, InputError, Pair, System, spec, testing
from rteframe_builtin.claims.calibration import Sample, fit_calibration

SOURCES = ["The ferry to Oslo leaves at noon. A ticket costs 12 euros.", "Bikes travel free on the lower deck."]


class Model:
    """Entails a claim whose words are all in the text, and contradicts one that has "never"."""

    class_columns = ("entailment", "neutral", "contradiction")
    columns = class_columns

    def score(self, pairs):
        def row(text, hypothesis):
            if "never" in hypothesis.raw:
                return 0.002, 0.008, 0.99
            return (0.99, 0.008, 0.002) if set(hypothesis.terms) <= set(text.terms) else (0.005, 0.99, 0.005)

        return [row(*pair) for pair in pairs]


def checker(scorer="grounding", **data):
    return rteframe.fit(System(scorer, "threshold:value=0.5"), Data(**data))


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("Hello! A ticket costs twelve euros, and bikes travel free.", True),
        ("A ticket costs 15 euros.", False),
        ("The ferry calls at Bergen.", False),
        ("Bikes travel free. A hot lunch is served to every passenger.", False),
    ],
)
def test_word_evidence_needs_no_model_or_training(answer, passes):
    assert rteframe.fit(System(preset="grounded-lexical")).check(SOURCES, answer).predicted == passes


def test_word_evidence_serves_alone_and_inside_claims():
    for scorer in ("word-evidence", "claims:scorer=word-evidence"):
        pairs = [(SOURCES, "A ticket costs 12 euros."), (SOURCES, "A ticket costs 15 euros."), ([], "A ticket.")]
        right, wrong, unsourced = rteframe.score(pairs, scorer).values[:, 0]
        assert right > 0.5 > wrong > unsourced == 0


def test_the_question_is_no_evidence():
    answer = "A hot lunch is served."
    assert not checker().check(SOURCES, answer, question="Is a hot lunch served?").predicted


def test_another_records_figure_is_a_new_number():
    rows = ["line,stops,fare\nRed,14,2\nBlue,31,5"]
    right, wrong = rteframe.score([(rows, "Red has 14 stops."), (rows, "Red line has 31 stops.")], "grounding").values
    assert right > 0.5 > wrong


def test_the_model_says_which_kind_of_no_and_one_contradiction_decides_a_long_answer():
    answer = "Bikes travel free. " * 10 + "The ferry never leaves at noon."
    verdict = checker(spec("grounding", scorer=Model())).check(SOURCES, answer)
    assert [claim["verdict"] for claim in verdict.claims] == ["supported"] * 10 + ["contradicted"]
    assert verdict.confidence == verdict.claims[-1]["confidence"] < 0.5
    three = checker(spec("grounding", scorer=Model()), classes=3)
    assert three.check(SOURCES, answer).predicted_class == "contradiction"


def test_the_shipped_weights_refuse_a_scorer_that_they_were_not_fitted_for():
    with pytest.raises(InputError, match="learned-grounding"):
        checker("grounding:scorer=dice").check(SOURCES, "Bikes travel free.")


def test_false_alarms_stay_level_as_answers_grow():
    random = np.random.default_rng(0)

    def faithful_claims(size, count):
        """The claims of one answer share some of their noise."""
        answers = np.repeat(np.arange(count), size)
        return {"x": 2 + 0.6 * random.normal(size=count)[answers] + 0.8 * random.normal(size=len(answers))}, answers

    good, _ = faithful_claims(1, 3000)
    features = {"x": np.concatenate([good["x"], random.normal(size=1000)])}
    calibration = fit_calibration([Sample(features, np.arange(4000), np.arange(4000) < 3000)], {}, 0.001)
    for size in (1, 5, 15):
        flagged = calibration.support(*faithful_claims(size, 2000)).reshape(-1, size).min(axis=1) < 0.5
        assert flagged.mean() == pytest.approx(0.2, abs=0.05)


def house_style(count):
    """A log in which a sales phrase is allowed, though no document has it, and a wrong price is not."""
    pairs = []
    for number in range(count):
        price = 100 + number
        said = price + 500 * (number % 2)
        answer = f"Kettle costs {said} euros. Lovely shiny stylish bargain gift."
        pairs.append(Pair(f"Kettle costs {price} euros.", answer, label=said == price))
    return pairs


def test_labels_fit_new_weights_which_are_saved(tmp_path):
    faithful, unfaithful = house_style(62)[-2:]
    assert not checker().check(*faithful[:2]).predicted
    checker("learned-grounding", train=house_style(60)).save(tmp_path / "checker")
    loaded = rteframe.load(tmp_path / "checker")
    assert [loaded.check(*pair[:2]).predicted for pair in (faithful, unfaithful)] == [True, False]


def test_too_few_labels_keep_the_shipped_weights(caplog):
    pair = house_style(1)[0][:2]
    assert (
        checker("learned-grounding", train=house_style(6)).check(*pair).confidence == checker().check(*pair).confidence
    )
    assert "keeps the shipped weights" in caplog.text


@pytest.mark.parametrize("outer", ["grounding", "learned-grounding"])
def test_it_conforms_over_a_model(outer):
    testing.assert_conforms(spec(outer, scorer=Model()))
