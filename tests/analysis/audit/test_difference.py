import pytest
from scipy.stats import binomtest

from benchmarks import audit_simulation
from tests.logs import answer, audit, labels_on, log_of

OLD = log_of(flagged=20, passed=80)
NEW = log_of(flagged=28, passed=72)


def difference(first, second, **options):
    return audit(first, second=second, **options).to_json()["difference"]


def test_the_same_questions_get_mcnemars_test_in_any_order_and_with_new_documents():
    second = [row | {"id": f"b{row['id']}", "contexts": [f"New {row['id']}."]} for row in reversed(NEW)]
    found = difference(OLD, second)
    assert (found["of"], found["paired"]) == ("flagged_rate", True)
    assert found["value"] == pytest.approx(0.08)
    assert found["p_value"] == pytest.approx(binomtest(0, 8).pvalue)
    assert 0 < found["interval"][0] < 0.08 < found["interval"][1]


def test_other_questions_are_compared_as_independent_samples():
    second = [row | {"question": f"New {row['id']}?", "contexts": [f"New {row['id']}."]} for row in NEW]
    found = difference(OLD, second)
    assert not found["paired"]
    # Newcombe's interval for 28 and 20 of 100 is -0.039 to 0.196.
    assert found["interval"] == pytest.approx([-0.039, 0.196], abs=0.01)
    assert 0.15 < found["p_value"] < 0.25


def test_summaries_are_paired_by_their_documents():
    first, second = ([row | {"question": "Sum up."} for row in log] for log in (OLD, NEW))
    assert difference(first, second) == difference(OLD, NEW)


def test_a_log_does_not_differ_from_itself():
    for labels in (None, labels_on(OLD, unsupported=30)):
        found = difference(OLD, OLD, labels=labels)
        assert (found["value"], found["p_value"]) == (0, 1)


def test_asking_the_hard_questions_more_often_is_no_change():
    assert difference(OLD, OLD + [row | {"id": f"again-{row['id']}"} for row in OLD[:20]])["value"] == pytest.approx(0)


def test_a_question_that_only_one_log_has_is_left_out_and_counted():
    audited = audit(OLD, second=OLD + [answer(number, 0.1) for number in range(100, 130)])
    assert audited.to_json()["difference"]["value"] == 0
    assert "leaves out 30 answers of log B" in " ".join(audited.notes)


def test_corrected_rates_are_compared_where_both_logs_have_one():
    labels = [labels_on(OLD, unsupported=30), labels_on(NEW, unsupported=10)]
    found = difference(OLD, NEW, labels=labels)
    assert found["of"] == "unsupported_rate"
    assert found["value"] == pytest.approx(-0.2)
    assert found["interval"][1] < 0
    assert difference(OLD, NEW, labels=[labels[0], {"a0": "no"}])["of"] == "flagged_rate"


@pytest.mark.parametrize("same_questions", [True, False])
def test_simulated_equal_logs_are_seldom_called_different(same_questions, monkeypatch):
    monkeypatch.setattr("rteframe._analysis.audit.rates._DRAWS", 1000)
    scenario = audit_simulation.Scenario(answers=500, per_question=5)
    # With so few trials, a true rate of 5% gives 10% or less in 99 of 100 seeds.
    assert max(audit_simulation.called_different(scenario, same_questions, trials=120).values()) <= 0.1
