import sys

import pytest

import rteframe
from rteframe import InputError, PluginError
from tests.logs import CHECKER, answer, audit, figures, labels_on, log_of, save
from tests.support import plugin

LOG = log_of(flagged=10, passed=30)
KEYS = ["name", "answers", "flagged", "no_claim", "failed", "flagged_rate", "unsupported_rate", "checker", "slices"]
COSTLY = """
    class part:
        cache = True
        pairs_per_call = 5
        def score(self, pairs):
            if Path("outage").exists() and len(Path("asked").read_text()) >= 20:
                raise ConnectionError("down")
            with open("asked", "a") as asked:
                asked.write("." * len(pairs))
            return [float(raw.split()[0]) for raw in pairs.hypotheses.raw]
"""
SYSTEM = ["--plugin=plugin.py", "--scorer=mine", "--decider=threshold:value=0.5"]


def test_the_json_has_the_same_keys_for_a_log_and_its_slices():
    log = [row | {"model": "old" if number < 20 else "new"} for number, row in enumerate(LOG)]
    result = audit(log, by="model", labels=labels_on(log, unsupported=5)).to_json()
    assert list(result) == ["logs", "difference"]
    assert result["difference"] is None
    (found,) = result["logs"]
    slices = found["slices"]["model"]
    assert list(found) == list(slices["old"]) == KEYS
    assert list(found["unsupported_rate"]) == ["value", "interval", "labels"]
    assert {name: each["flagged"] for name, each in slices.items()} == {"old": 10, "new": 0}
    assert {name: each["unsupported_rate"]["value"] for name, each in slices.items()} == {"old": 0.25, "new": 0}


def test_without_labels_no_answer_is_called_unsupported():
    shown = str(audit(LOG))
    assert "flags 10 of 40 answers" in shown
    assert "unsupported" not in shown
    assert "wrong" not in shown


def test_answers_that_fail_or_have_no_documents_are_counted_apart():
    log = [*log_of(10, 30, failing=3), answer(50, 0.1, contexts=[]), answer(51, 0.9, contexts=None)]
    found = figures(log)
    assert (found["answers"], found["failed"], found["flagged"]) == (45, 5, 10)
    assert found["flagged_rate"] == figures(LOG)["flagged_rate"]


def test_a_slice_with_no_scored_answer_has_no_rate():
    log = [row | {"model": "broken" if number >= 40 else "fine"} for number, row in enumerate(log_of(10, 30, 2))]
    audited = audit(log, by="model")
    assert audited.to_json()["logs"][0]["slices"]["model"]["broken"]["flagged_rate"]["value"] is None
    assert "not scored" in str(audited)


def test_a_log_with_no_scored_answer_is_an_error():
    with pytest.raises(PluginError, match="no answer of the log could be scored"):
        audit(log_of(0, 0, failing=3), fail_above=0.5)


def test_an_answer_with_no_claim_passes_and_is_counted():
    class Refusals:
        def score(self, pairs):
            return [0.0] * len(pairs)

        def score_claims(self, pairs):
            return [
                [rteframe.Skipped(0, len(raw), "refusal") if raw.startswith("Sorry") else rteframe.Claim(raw, 0.0, [])]
                for raw in pairs.hypotheses.raw
            ]

    found = figures([*LOG[:3], answer(9, "Sorry")], rteframe.System(Refusals(), "threshold:value=0.5"))
    assert (found["flagged"], found["no_claim"], found["flagged_rate"]["value"]) == (3, 1, 0.75)


def test_a_topic_column_slices_a_log_whose_answers_repeat():
    log = [row | {"topic": "fares", "answer": "0.1 Free." if row in LOG[:10] else "0.9 Paid."} for row in LOG]
    assert figures(log, by="topic")["slices"]["topic"]["fares"]["flagged"] == 10


def test_unit_relates_the_answers_of_one_conversation():
    log = [row | {"chat": number // 5} for number, row in enumerate(LOG)]
    assert "8 clusters" in " ".join(audit(log, CHECKER, data=rteframe.Data(unit="chat")).notes)


@pytest.mark.parametrize(
    "options", [{"by": "modle"}, {"labels": {"nobody": "yes"}}, {"fail_above": 5}, {"fail_if_worse": True}], ids=str
)
def test_wrong_input_is_refused_before_any_answer_is_scored(options):
    scored = []
    with pytest.raises(InputError):
        audit(LOG, rteframe.System(lambda text, hypothesis: scored.append(1) or 1, "threshold:value=0.5"), **options)
    assert not scored


def test_an_outage_stops_the_gate_and_the_next_audit_resumes_from_the_cache(cli, tmp_path):
    plugin(COSTLY)
    command = ["audit", save("log.jsonl", LOG), *SYSTEM, "--fail-above=0.9"]
    (tmp_path / "asked").touch()
    (tmp_path / "outage").touch()
    cli(*command, status=1)
    assert len((tmp_path / "asked").read_text()) == 20
    (tmp_path / "outage").unlink()
    assert cli.json(*command)["logs"][0]["flagged"] == 10
    assert len((tmp_path / "asked").read_text()) == 40


def test_a_failed_gate_exits_with_3_after_writing_its_result(cli):
    plugin(COSTLY)
    logs = [save("old.jsonl", LOG), save("new.jsonl", log_of(20, 20))]
    assert cli.json("audit", *logs, *SYSTEM, "--fail-if-worse", status=3)["difference"]["value"] == 0.25
    assert "--fail-above fails" in cli("audit", logs[0], *SYSTEM, "--fail-above=0.2", "-o", "audit.csv", status=3).err


def test_the_output_never_replaces_the_labels(cli):
    plugin(COSTLY)
    labels = save("labels.jsonl", [{"id": "a0", "label": "no"}])
    before = labels.read_text()
    cli("audit", save("log.jsonl", LOG), *SYSTEM, "--labels", labels, "-o", labels, status=2)
    assert labels.read_text() == before


def test_without_a_model_the_default_checker_names_one_that_needs_none(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(rteframe.ResourceError, match=r"--preset grounded-lexical.*'neural' extra"):
        rteframe.audit(LOG)


def test_the_page_offers_its_sample_instead_of_a_list_of_ids(tmp_path):
    audited = audit(LOG, labels=labels_on(LOG[:1], unsupported=1))
    audited.save(tmp_path / "audit.html")
    page = (tmp_path / "audit.html").read_text()
    assert "too few random labels" in page
    assert "with these ids" in str(audited)
    assert "with these ids" not in page


def test_a_log_in_which_most_records_have_no_label_gets_no_warning(caplog):
    audit(save("log.jsonl", [LOG[0] | {"label": "unsupported"}, *LOG[1:]]))
    assert not caplog.text
