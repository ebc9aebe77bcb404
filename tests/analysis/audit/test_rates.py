import pytest
from scipy.stats import binomtest

from benchmarks import audit_simulation
from tests.logs import answer, audit, figures, labels_on, log_of

LOG = log_of(flagged=40, passed=160)
# Half of the flagged answers, of which 75% are unsupported, and an eighth of the passed ones, of which 10% are.
LABELS = labels_on(LOG[:40:2], unsupported=15) | labels_on(LOG[44::8], unsupported=2)


def width(rate):
    low, high = rate["interval"]
    return high - low


def test_the_flagged_rate_of_unrelated_answers_has_the_exact_interval():
    rate = figures(LOG)["flagged_rate"]
    assert rate["value"] == 0.2
    assert rate["interval"] == pytest.approx(binomtest(40, 200).proportion_ci(), abs=0.002)


def test_the_corrected_rate_weighs_each_stratum_by_its_share_of_the_log():
    found = figures(LOG, labels=LABELS)
    assert found["unsupported_rate"]["value"] == pytest.approx(0.2 * 0.75 + 0.8 * 0.1)
    assert found["unsupported_rate"]["labels"] == 40
    assert found["checker"] == pytest.approx({"caught": 30 / 46, "false_alarms": 10 / 154})


def test_a_small_stratum_needs_few_labels():
    log = log_of(flagged=10, passed=190)
    labels = labels_on(log[3:10:4], unsupported=1) | labels_on(log[14::10], unsupported=0)
    assert figures(log, labels=labels)["unsupported_rate"]["value"] == pytest.approx(0.025)


def test_a_log_with_nothing_flagged_needs_labels_only_on_passed_answers():
    log = log_of(flagged=0, passed=60)
    found = figures(log, labels=labels_on(log[1::3], unsupported=2))
    assert found["unsupported_rate"]["value"] == pytest.approx(0.1)
    assert found["checker"] == {"caught": 0, "false_alarms": 0}


@pytest.mark.parametrize("shared", ["question", "contexts"])
def test_answers_that_share_a_question_or_documents_count_as_one(shared):
    alone = [answer(number, 0.1 if number < 50 else 0.9) for number in range(200)]
    related = [row | {shared: alone[number // 5][shared]} for number, row in enumerate(alone)]
    labels = labels_on(alone, unsupported=50)
    before, after = figures(alone, labels=labels), figures(related, labels=labels)
    for rate in ("flagged_rate", "unsupported_rate"):
        assert width(after[rate]) / width(before[rate]) == pytest.approx(5**0.5, rel=0.1)


def test_one_handbook_for_every_question_does_not_make_the_log_one_cluster():
    log = [row | {"contexts": ["The handbook."]} for row in LOG]
    audited = audit(log)
    assert audited.to_json()["logs"][0]["flagged_rate"] == figures(LOG)["flagged_rate"]
    assert "Many answers have the same documents" in " ".join(audited.notes)


def test_one_common_question_leaves_the_other_questions_related():
    log = [row | {"question": f"Why {number // 5}?" if number < 100 else "Sum up."} for number, row in enumerate(LOG)]
    assert "120 clusters" in " ".join(audit(log).notes)


@pytest.mark.parametrize("name", list(audit_simulation.RATES)[:4])
def test_simulated_intervals_cover_the_true_rate(name, monkeypatch):
    monkeypatch.setattr("rteframe._analysis.audit.rates._DRAWS", 1000)
    result = audit_simulation.coverage(audit_simulation.RATES[name]._replace(answers=500), trials=150)
    # With so few trials, a true coverage of 95% gives 90% or more in 99 of 100 seeds.
    assert min(result.covers, result.flagged_covers) >= 0.9
    assert result.width < 0.2
    assert result.refused < 0.04
