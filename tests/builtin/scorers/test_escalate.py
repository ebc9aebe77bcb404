"""The `escalate` scorer."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import f1_score

import rteframe
from rteframe import Data, InputError, Pair, System, spec


def side(seed, size=400):
    """Each text is a noisy score, and each hypothesis an exact one on another scale."""
    random = np.random.default_rng(seed)
    labels = random.random(size) < 0.5
    rows = zip(labels + random.normal(0, 0.5, size), 100 * labels + random.random(size) - 700, labels, strict=True)
    return [Pair(str(noisy), str(exact), bool(label)) for noisy, exact, label in rows]


DATA = Data(train=side(0), test=side(1))


def cheap(text, hypothesis):
    return float(text.raw)


class Costly:
    def __init__(self):
        self.seen = []

    def score(self, pairs):
        self.seen += pairs.hypotheses.raw
        return list(map(float, pairs.hypotheses.raw))


@pytest.mark.parametrize("share", [0.1, 0.3, 1])
def test_only_that_share_of_either_side_is_sent_and_the_costly_scorer_decides_it(share):
    costly = Costly()
    run = rteframe.run(spec("escalate", first=cheap, then=costly, share=share), DATA)
    in_training = sum(pair.hypothesis in costly.seen for pair in DATA.train)
    sent = [row for row in run.predictions() if row["hypothesis"] in costly.seen]
    assert in_training == pytest.approx(400 * share, abs=1)
    assert len(sent) == pytest.approx(400 * share, abs=25)
    assert f"escalate: {len(sent)} pairs went on to the costly scorer." in run.to_json()["notes"]
    assert all(row["predicted"] == row["gold"] and 0.25 < row["confidence"] < 0.75 for row in sent)
    assert run.metrics["accuracy"] > rteframe.run(cheap, DATA).metrics["accuracy"] + share / 10


def test_the_band_lies_around_the_cut_by_rank_whatever_the_scale():
    def squashed(text, hypothesis):
        return np.exp(5 * float(text.raw))

    plain, skewed = Costly(), Costly()
    rteframe.fit(spec("escalate", first=cheap, then=plain), DATA)
    rteframe.fit(spec("escalate", first=squashed, then=skewed), DATA)
    assert plain.seen == skewed.seen
    cut = rteframe.run(cheap, DATA).to_json()["decider"]["threshold"]
    assert sum(float(pair.text) < cut for pair in DATA.train if pair.hypothesis in plain.seen) == pytest.approx(
        60, abs=1
    )


def weak(text, hypothesis):
    """Better than one answer for all, and worse than the cheap scorer."""
    value = float(hypothesis.raw)
    return value % 1 + 0.1 * (value > -650)


@pytest.mark.parametrize("decider", [None, "threshold"])
@pytest.mark.parametrize("metric", [None, "f1", "mcc"])
@pytest.mark.parametrize("data", [DATA, Data(train=DATA.train, cv=3)], ids=["tested", "cross-validated"])
def test_the_costly_scorer_decides_the_band_even_where_the_cheap_one_did_better(decider, metric, data):
    system = System(spec("escalate", first=cheap, then=weak, share=0.6), decider)
    rows = list(rteframe.run(system, data, metric=metric).predictions())
    assert all(row["predicted"] == (row["confidence"] >= 0.5) for row in rows)
    assert {row["predicted"] for row in rows if 0.25 < row["confidence"] < 0.75} == {True, False}


def test_the_costly_scorers_cut_is_the_best_for_the_whole_side_and_not_for_the_band_alone():
    def noisy(text, hypothesis):
        value = float(hypothesis.raw)
        return norm.ppf(value % 1) + 0.8 * (value > -650)

    run = rteframe.run(spec("escalate", first=cheap, then=noisy), Data(train=DATA.train, test=DATA.train), metric="f1")
    rows = list(run.predictions())
    gold, confidences = (np.array([row[key] for row in rows]) for key in ("gold", "confidence"))
    in_band = confidences[(confidences > 0.25) & (confidences < 0.75)]
    assert run.metrics["f1"] == pytest.approx(max(f1_score(gold, confidences >= cut) for cut in in_band))
    assert run.name.endswith("/metric=f1")


@pytest.mark.parametrize("decider", ["threshold:metric=f1", "threshold:per_group=true"])
def test_a_decider_that_would_learn_another_threshold_is_refused(decider):
    with pytest.raises(InputError, match=r"learns its own threshold.*--metric"):
        rteframe.run(System("escalate:first=cosine,then=dice", decider), "demo")


def test_a_first_scorer_that_only_says_yes_or_no_sends_nothing_and_says_so(caplog):
    costly = Costly()
    run = rteframe.run(spec("escalate", first=lambda text, _: float(text.raw) > 0.5, then=costly), DATA)
    assert not costly.seen
    assert run.metrics["accuracy"] > 0.8
    assert "too few different scores" in caplog.text


def test_a_scorer_with_several_columns_is_refused():
    with pytest.raises(InputError, match="then= takes a scorer that gives one score"):
        rteframe.run("escalate:first=cosine,then=strings", "demo")


@pytest.mark.parametrize("share", [0.3, 1])
def test_it_is_saved_and_gives_the_evidence_of_the_scorer_that_decided(share):
    fitted = rteframe.fit(f"escalate:first=claims:k=1,then='claims:scorer=cosine,k=2',share={share}", "demo")
    fitted.save("saved")
    loaded, sizes = rteframe.load("saved"), set()
    for pair in list(rteframe.read("demo"))[:20]:
        # The second document is picked only where there is room for two picks.
        asked = ([pair.text, "Zebras graze."], pair.hypothesis.replace(".", " as zebras graze."))
        verdict = loaded.check(*asked)
        assert verdict == fitted.check(*asked)
        (claim,) = verdict.claims
        assert (claim["confidence"], claim["verdict"] == "supported") == (verdict.confidence, verdict.predicted)
        assert len(claim["evidence"]) == (2 if 0.25 < verdict.confidence < 0.75 else 1)
        sizes.add(len(claim["evidence"]))
    assert sizes == ({1, 2} if share < 1 else {2})


def test_it_gives_no_claims_unless_both_scorers_do():
    assert rteframe.fit("escalate:first=cosine,then=claims", "demo").check("A cat sat.", "A cat.").claims == []


def test_the_costly_scorers_cut_comes_from_scores_that_did_not_see_their_labels():
    class Remembers:
        def fit(self, pairs, labels):
            self.known = dict(zip(pairs.hypotheses.raw, labels.tolist(), strict=True))

        def score(self, pairs):
            return [float(self.known.get(raw, raw)) for raw in pairs.hypotheses.raw]

    system = System(spec("escalate", first=cheap, then=Remembers(), share=1), "threshold:value=0.5")
    assert rteframe.run(system, DATA).metrics["accuracy"] == 1


def test_a_costly_scorer_that_does_no_better_than_one_answer_is_paid_only_in_training(caplog):
    seen = []

    def useless(text, hypothesis):
        seen.append(hypothesis.raw)
        return -float(hypothesis.raw)

    run = rteframe.run(spec("escalate", first=cheap, then=useless), DATA)
    assert set(seen) < {pair.hypothesis for pair in DATA.train}
    assert "no pair is sent on" in caplog.text
    alone = rteframe.run(cheap, DATA)
    assert [row["predicted"] for row in run.predictions()] == [row["predicted"] for row in alone.predictions()]


def test_what_either_scorer_counts_is_reported():
    class Counts:
        def __init__(self, column):
            self.column, self.tallies = column, {"cut": "had to be cut short"}

        def score(self, pairs):
            return {"score": list(map(float, getattr(pairs, self.column).raw)), "cut": np.ones(len(pairs))}

    run = rteframe.run(spec("escalate", first=Counts("texts"), then=Counts("hypotheses")), DATA)
    sent = sum(0.25 < row["confidence"] < 0.75 for row in run.predictions())
    assert "escalate: 400 pairs had to be cut short (in first=)." in run.to_json()["notes"]
    assert f"escalate: {sent} pairs had to be cut short (in then=)." in run.to_json()["notes"]
