"""The `escalate` scorer."""

import numpy as np
import pytest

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


def test_a_half_is_the_cut():
    scorer = spec("escalate", first=cheap, then=Costly())
    fixed, tuned = (rteframe.run(System(scorer, each), DATA) for each in ("threshold:value=0.5", "threshold"))
    assert fixed.metrics["accuracy"] == tuned.metrics["accuracy"] > 0.9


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
        verdict = loaded.check([pair.text, "Zebras graze."], pair.hypothesis)
        assert verdict == fitted.check([pair.text, "Zebras graze."], pair.hypothesis)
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


@pytest.mark.parametrize("helps", [True, False])
def test_a_costly_scorer_that_adds_nothing_is_named(caplog, helps):
    then = Costly() if helps else lambda text, hypothesis: -float(hypothesis.raw)
    rteframe.run(spec("escalate", first=cheap, then=then), DATA)
    assert ("may decide nothing" in caplog.text) != helps
