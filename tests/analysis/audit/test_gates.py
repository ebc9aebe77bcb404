import pytest

from rteframe import InputError
from tests.logs import answer, audit, labels_on, log_of, page_sample, save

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


def test_the_first_logs_corrected_rate_does_not_excuse_the_labels_of_the_last():
    tables = [labels_on(LOG, unsupported=5), labels_on(LOG[:20], unsupported=20)]
    with pytest.raises(InputError, match="no corrected rate"):
        audit(LOG, second=LOG, labels=tables, fail_above=0.3)


def test_a_new_log_needs_no_labels_for_sharing_an_answer_with_the_old_one():
    labels = [row | {"label": "supported"} for row in page_sample(LOG)]
    new = [LOG[0], *(row | {"answer": f"{row['answer']} Anew."} for row in LOG[1:])]
    assert audit(LOG, second=new, labels=save("labels.jsonl", labels), fail_above=0.3).passed


@pytest.mark.parametrize(("unsupported", "passes"), [(30, True), (31, False)])
def test_labels_that_are_no_sample_still_count_for_themselves(unsupported, passes):
    log = [row | {"label": "unsupported" if number >= 100 - unsupported else None} for number, row in enumerate(LOG)]
    audited = audit(log, fail_above=0.3)
    assert audited.passed is passes
    assert passes or "31 of its 100 scored answers are labelled unsupported" in audited.notes[-1]


@pytest.mark.parametrize(("score", "passes"), [(0.1, False), (0.9, True)])
def test_answers_to_new_questions_cannot_hide_a_rise(score, passes):
    audited = audit(LOG, second=LOG + [answer(number, score) for number in range(100, 160)], fail_if_worse=True)
    assert audited.to_json()["difference"]["value"] == 0
    assert audited.passed is passes
    assert passes or "no match" in audited.notes[-1]


def test_a_comparison_that_is_too_small_to_fail_does_not_pass():
    with pytest.raises(InputError, match="only 5 questions"):
        audit(log_of(0, 100), second=log_of(5, 0), fail_if_worse=True)
    assert not audit(log_of(0, 100), second=log_of(6, 0), fail_if_worse=True).passed
