import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import rteframe
from tests.logs import answer, audit, save, written_score
from tests.support import ROOT, plugin

# It learns its training labels by heart, and the scores say nothing of the labels.
MEMORISER = """
    class part:
        def fit(self, pairs, labels):
            self.known = dict(zip(pairs.hypotheses.raw, map(float, labels)))
        def score(self, pairs):
            return [self.known.get(raw, float(raw.split()[0])) for raw in pairs.hypotheses.raw]
"""
_RANDOM = np.random.default_rng(0)
TRUTH = (_RANDOM.random(200) < 0.7).tolist()
LOG = [answer(n, round(_RANDOM.random(), 4), label=TRUTH[n] if n < 100 else None) for n in range(200)]


@pytest.fixture
def saved(cli):
    plugin(MEMORISER)
    save("log.jsonl", LOG)
    system = ["--scorer=mine", "--decider=threshold:value=0.5", "--plugin=plugin.py", "--train=log.jsonl"]
    cli("run", *system, "--cv=2", "--name=mine", "--save-fitted=saved")
    return system


def test_a_decider_is_not_flattered_by_the_labels_that_it_was_tuned_on():
    system = rteframe.System(written_score, KNeighborsClassifier(1))
    (found,) = audit(LOG, system, data=rteframe.Data(train=LOG)).to_json()["logs"]
    assert found["checker"]["caught"] < 0.6
    assert found["unsupported_rate"]["labels"] == 100


def test_labelled_and_unlabelled_answers_meet_the_same_checkers():
    class ScoresByTrainingSize:
        def fit(self, pairs):
            self.size = len(pairs)

        def score(self, pairs):
            return [float(raw.split()[0]) + self.size for raw in pairs.hypotheses.raw]

    audited = audit(
        LOG, rteframe.System(ScoresByTrainingSize(), "threshold"), data=rteframe.Data(train=LOG), second=LOG
    )
    first, second = ([row["confidence"] for row in each] for each in audited.predictions)
    assert first == second
    assert max(first) < 100
    assert audited.to_json()["logs"][0]["unsupported_rate"]["labels"] == 100


def test_a_saved_system_and_a_stored_run_get_the_same_out_of_fold_verdicts(cli, saved):
    expected = cli.json("audit", "log.jsonl", *saved)
    assert expected["logs"][0]["checker"]["false_alarms"] > 0.3
    for option in ("--fitted=saved", "--run=mine"):
        assert cli.json("audit", "log.jsonl", option, "--plugin=plugin.py") == expected


def test_labels_that_can_have_no_out_of_fold_verdict_stand_only_for_themselves(cli, saved):
    audit_part = ["audit", save("part.jsonl", LOG[50:]), "--fitted=saved", "--plugin=plugin.py"]
    assert cli.json(*audit_part)["logs"][0]["unsupported_rate"] is None

    fresh = save("labels.jsonl", [{"id": row["id"], "label": "supported"} for row in LOG[100::2]])
    (found,) = cli.json(*audit_part, "--labels", fresh)["logs"]
    assert found["unsupported_rate"]["value"] == pytest.approx(TRUTH[50:100].count(False) / 150)
    assert found["checker"]["caught"] is None


def test_a_system_that_does_not_know_its_training_pairs_trusts_only_new_labels(cli):
    released = ROOT / "tests/fixtures/released-0.2.0"
    checker = ["--fitted", released / "saved/claims"]
    labelled = cli.json("audit", save("labelled.jsonl", LOG), *checker)
    assert labelled["logs"][0]["unsupported_rate"] is None

    labels = save("labels.jsonl", [{"id": row["id"], "label": "supported"} for row in LOG[100::2]])
    unlabelled = cli.json("audit", save("log.jsonl", LOG[100:]), *checker, "--labels", labels)
    assert unlabelled["logs"][0]["unsupported_rate"]["labels"] == 50
