"""`claims` over a real NLI model."""

import pytest

import rteframe
from rteframe import Data, InputError, System, spec

pytestmark = pytest.mark.neural
SOURCES = ["The port is old. The ferry to Oslo left at noon.", "The museum is shut on Mondays."]


def checker(classes=2, **options):
    scorer = spec("claims", scorer=spec("nli", model="cross-encoder/nli-deberta-v3-xsmall", **options))
    return rteframe.fit(System(scorer, "threshold:value=0.5"), Data(classes=classes))


@pytest.mark.parametrize(("classes", "named"), [(2, None), (3, "contradiction")])
def test_it_tells_the_three_verdicts_apart(classes, named):
    verdict = checker(classes).check(SOURCES, "A ferry left. The ferry was full. The museum is open on Mondays.")
    assert [claim["verdict"] for claim in verdict.claims] == ["supported", "unverified", "contradicted"]
    assert (verdict.predicted, verdict.predicted_class) == (False, named)


def test_long_evidence_is_read_in_windows_and_a_claim_that_fills_the_model_is_named(caplog):
    narrow, filling = checker(max_length=24), "The ferry " + "really " * 30 + "left."
    narrow.predict([(" ".join(SOURCES), "A ferry left.")])
    assert "claims: 1 pair had a text too long for the model" in caplog.text
    with pytest.raises(InputError, match="pair '2' leaves no room"):
        narrow.predict(pairs := [(SOURCES, "A ferry left."), (SOURCES, filling)])
    assert [row["failed"] for row in narrow.predict(pairs, skip_failed=True)] == [False, True]


def test_the_preset_needs_no_training_data():
    assert rteframe.fit(System(preset="grounded")).check([], "A ferry left.").claims[0]["verdict"] == "unverified"


def test_the_preset_passes_a_chatty_answer_and_catches_plain_errors():
    grounded = rteframe.fit(System(preset="grounded"))
    chatty = "Happy to help! Here is what I found:\n\n- The boat to Oslo departed at midday [1].\n\nAnything else?"
    assert grounded.check(SOURCES, chatty).predicted
    assert not grounded.check(SOURCES, "Yes.", question="Is the museum open on Mondays?").predicted
    assert not grounded.check(SOURCES, "The port is old. The ferry to Oslo did not leave at noon.").predicted
