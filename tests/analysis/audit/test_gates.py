import pytest

from rteframe import InputError
from tests.logs import audit, labels_on, log_of

LOG = log_of(flagged=20, passed=80)


@pytest.mark.parametrize(("limit", "passes"), [(0.19, False), (0.2, True)])
def test_the_limit_is_for_the_flagged_rate_of_the_last_log(limit, passes):
    assert audit(log_of(50, 50), second=LOG, fail_above=limit).passed is passes


@pytest.mark.parametrize(("unsupported", "passes"), [(5, True), (40, False)])
def test_with_labels_the_limit_is_for_the_corrected_rate(unsupported, passes):
    for limit in (0.1, 0.3):
        assert audit(LOG, labels=labels_on(LOG, unsupported), fail_above=limit).passed is passes


def test_the_flagged_rate_does_not_stand_in_where_labels_were_given():
    with pytest.raises(InputError, match=r"no corrected rate.*these ids"):
        audit(LOG, labels=labels_on(LOG[:20], 20), fail_above=0.3)


@pytest.mark.parametrize(("limit", "passes"), [(0.25, False), (0.3, True)])
def test_unscored_answers_count_against_the_limit(limit, passes):
    audited = audit(log_of(18, 72, failing=10), fail_above=limit)
    assert audited.passed is passes
    assert "28.0% with the 10 answers that could not be scored" in audited.notes[-1]


@pytest.mark.parametrize(("flagged", "passes"), [(5, True), (23, True), (30, False)])
def test_only_a_significant_rise_is_worse(flagged, passes):
    assert audit(LOG, second=log_of(flagged, 100 - flagged), fail_if_worse=True).passed is passes


@pytest.mark.parametrize(("failing", "passes"), [(1, True), (20, False)])
def test_unscored_answers_cannot_hide_a_rise(failing, passes):
    audited = audit(LOG, second=log_of(20, 80 - failing, failing), fail_if_worse=True)
    assert audited.passed is passes
    assert "could not be scored" in audited.notes[-1]


def test_labels_overrule_a_rise_in_flags_only_if_there_are_enough_of_them():
    worse = log_of(30, 70)
    every = labels_on(LOG, unsupported=20)
    assert audit(LOG, second=worse, labels=[every, every], fail_if_worse=True).passed
    few = [dict(list(every.items())[start::4]) for start in (1, 2)]
    audited = audit(LOG, second=worse, labels=few, fail_if_worse=True)
    assert audited.to_json()["difference"]["p_value"] > 0.05
    assert not audited.passed
