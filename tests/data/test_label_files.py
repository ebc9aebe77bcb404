import pandas as pd
import pytest

from rteframe import InputError
from tests.logs import audit, figures, labels_on, log_of, page_sample, save
from tests.support import write

LOG = log_of(flagged=4, passed=6)
OTHER = log_of(flagged=6, passed=4)
LABELS = labels_on(LOG, unsupported=3)
ROWS = [{"id": answer_id, "label": label} for answer_id, label in LABELS.items()]


def rates(audited):
    return [log["unsupported_rate"] and round(log["unsupported_rate"]["value"], 6) for log in audited.to_json()["logs"]]


def download(audited):
    """What the page saves where its reader has added no label."""
    return save("download.jsonl", [row for log in audited._outcome.logs for row in log.labels.file_rows()])


def test_labels_are_the_same_from_any_kind_of_table():
    spreadsheet = "\ufeffID;Label\r\n" + "".join(f"a{n} ;{'No.' if n < 3 else 'YES'}\r\n" for n in range(10))
    sources = [save("labels.jsonl", ROWS), write("labels.csv", spreadsheet), pd.DataFrame(ROWS), LABELS]
    expected = figures([row | {"label": LABELS[row["id"]]} for row in LOG])
    assert expected["unsupported_rate"]["value"] == pytest.approx(0.3)
    assert [figures(LOG, labels=source) for source in sources] == [expected] * 4


def test_a_table_overrules_the_logs_own_column_and_says_so(caplog):
    assert rates(audit([row | {"label": "supported"} for row in LOG], labels=LABELS)) == [0.3]
    assert "overrules 3 labels" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,verdict\na0,yes\n", "needs the columns id and label"),
        ("id,label\na0,\n", "has no labels"),
        ("id,label\na0,perhaps\n", "line 2: 'perhaps' is no known label"),
        ("id,label\na0,yes\nb7,no\n", "line 3: no answer of the log has the id 'b7'"),
        ("id,label\na0,yes\na0,no\n", "opposite labels"),
        ("id,label,fingerprint\na0,yes,abc\n", "made for another log"),
    ],
)
def test_a_wrong_table_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        audit(LOG, labels=write("labels.csv", content))


def test_an_id_that_names_two_different_answers_is_refused():
    with pytest.raises(InputError, match="both logs have an answer with the id"):
        audit(LOG, second=OTHER, labels=LABELS)


def test_the_tables_of_two_logs_come_back_from_the_page_as_one():
    audited = audit(LOG, second=OTHER, labels=[LABELS, labels_on(OTHER, unsupported=5)])
    assert rates(audited) == rates(audit(LOG, second=OTHER, labels=download(audited))) == [0.3, 0.5]


def test_the_pages_labels_for_another_log_are_not_used_and_not_lost(caplog):
    second = [row | {"answer": f"{row['answer']} Anew."} for row in OTHER]
    rows = [row | {"label": label} for log, label in ((LOG, "yes"), (second, "no")) for row in page_sample(log)]
    alone = audit(second, labels=save("labels.jsonl", rows))
    assert rates(alone) == [1]
    assert "10 rows for another log" in caplog.text
    assert rates(audit(LOG, second=second, labels=download(alone))) == [0, 1]


def test_a_spreadsheet_cannot_take_a_fingerprint_for_a_number():
    for row in page_sample(log_of(flagged=0, passed=500)):
        with pytest.raises(ValueError, match="could not convert"):
            float(row["fingerprint"])


def test_a_row_with_neither_id_nor_label_is_passed_over():
    rows = "".join(f"{answer_id},{label},\n" for answer_id, label in LABELS.items())
    assert rates(audit(LOG, labels=write("labels.csv", f"id,label,remark\n{rows},,All checked twice\n"))) == [0.3]


def test_a_label_for_a_repeated_id_is_not_given_to_its_first_answer_by_guess():
    log = [*LOG[:-1], LOG[-1] | {"id": "a0"}]
    first_nine = dict(list(LABELS.items())[:-1])
    with pytest.raises(InputError, match=r"several answers with the id 'a0'.*'a0#2'"):
        audit(log, labels=first_nine)
    assert rates(audit(log, labels=first_nine | {"a0#2": "supported"})) == [0.3]


def test_a_table_that_shows_its_answers_is_refused_for_a_log_with_other_answers():
    table = pd.DataFrame([row | {"label": LABELS[row["id"]], "answer": f" {row['answer'].upper()}"} for row in LOG])
    assert rates(audit(LOG, labels=table)) == [0.3]
    with pytest.raises(InputError, match="made for another log"):
        audit(OTHER, labels=table)
