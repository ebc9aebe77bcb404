import re

import pytest

import rteframe
from tests.logs import audit, figures, labels_on, log_of, page_sample, save, written_score

LOG = log_of(flagged=80, passed=220)
ON_FLAGGED = labels_on(LOG[2:80:4], unsupported=15)
ON_PASSED = labels_on(LOG[85::10], unsupported=2)


def from_page(rows, label="supported"):
    return [row | {"label": label} for row in rows]


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        (ON_FLAGGED, "too few random labels on passed answers"),
        (labels_on(LOG[:30], 25) | ON_PASSED, "flagged answers of the log were picked worst first"),
        (labels_on(LOG[:8], 8) | ON_FLAGGED | ON_PASSED, "flagged answers of the log were picked worst first"),
        (ON_FLAGGED | labels_on(LOG[80:110], 9), "passed answers of the log were picked worst first"),
        (ON_FLAGGED | labels_on(LOG[-30:], 0), "passed answers of the log were picked best first"),
    ],
    ids=["none passed", "worst flagged", "a few worst", "worst passed", "best passed"],
)
def test_labels_that_are_no_sample_give_no_rate_until_the_advice_is_followed(labels, reason):
    audited = audit(LOG, labels=labels)
    (found,) = audited.to_json()["logs"]
    assert found["unsupported_rate"] is found["checker"] is None
    notes = " ".join(audited.notes)
    assert reason in notes

    advised = re.findall(r"a\d+", notes.partition("these ids")[2])
    assert 0 < len(advised) <= 10
    assert figures(LOG, labels=labels | dict.fromkeys(advised, "supported"))["unsupported_rate"]


def test_labels_that_favour_one_slice_give_no_rate():
    log = [row | {"model": "old" if number % 2 else "new"} for number, row in enumerate(LOG)]
    audited = audit(log, labels=ON_FLAGGED | ON_PASSED, by="model")
    assert audited.to_json()["logs"][0]["unsupported_rate"] is None
    assert "spread unevenly over model" in " ".join(audited.notes)


def test_the_sample_takes_flagged_and_passed_answers_in_turn_whatever_the_order_of_the_log():
    ids = [row["id"] for row in page_sample(LOG)]
    assert sum(int(each[1:]) < 80 for each in ids[:100]) == 50
    assert ids == [row["id"] for row in page_sample(LOG[::-1])]


def test_labels_made_while_browsing_the_page_do_not_bend_the_rate():
    sample = page_sample(LOG)
    browsed = [row for row in sample[60:] if int(row["id"][1:]) < 20]
    labels = save("labels.jsonl", from_page(sample[:40]) + from_page(browsed, "unsupported"))
    rate = figures(LOG, labels=labels)["unsupported_rate"]
    assert len(browsed) > 5
    assert (rate["value"], rate["labels"]) == (0, 40)


def test_cannot_tell_leaves_no_gap_in_the_sample():
    sample = page_sample(LOG)
    audited = audit(LOG, labels=save("labels.jsonl", from_page(sample[:2], None) + from_page(sample[2:40])))
    assert audited.to_json()["logs"][0]["unsupported_rate"]["labels"] == 38
    assert "“Cannot tell” was chosen for 2 answers" in " ".join(audited.notes)


def test_the_pages_labels_are_known_in_a_label_column_after_a_change_of_checker():
    log = log_of(flagged=100, passed=900)
    sampled = {row["id"] for row in page_sample(log)[:100]}
    # The first checker is always right, so half of the labels are "unsupported", and a tenth of the log is.
    for number, row in enumerate(log):
        row["label"] = (number >= 100) if row["id"] in sampled else None

    def unrelated(text, hypothesis):
        return written_score(text, hypothesis) * 1000 % 1

    assert figures(log)["unsupported_rate"]["labels"] == 100
    audited = audit(log, rteframe.System(unrelated, "threshold:value=0.3"))
    assert "follow the page's sample with gaps" in " ".join(audited.notes)
    assert audited.to_json()["logs"][0]["unsupported_rate"]["interval"][0] < 0.1
