"""The judge inside `claims` and `escalate`."""

import rteframe
from rteframe import Data, Pair, System, spec


def test_each_claim_is_one_request_with_only_its_evidence(judge):
    checker = rteframe.fit(System(spec("claims", scorer=judge.spec(), k=1), "threshold:value=0.5"))
    verdict = checker.check(["Ferries get 0.8 marks.", "Bridges get 0.2 marks."], "Ferries run. Bridges stand.")
    assert [(claim["verdict"], claim["confidence"]) for claim in verdict.claims] == [
        ("supported", 0.8),
        ("unverified", 0.2),
    ]
    assert sorted(filter(None, map(judge.number, judge.requests))) == [0.2, 0.8]


def test_only_the_band_is_paid_for(judge):
    train, test = ([Pair(f"{n / 50} {side}", "Claim.", n > 20) for n in range(1, 41)] for side in ("old", "new"))

    def cheap(text, hypothesis):
        return float(text.raw.split()[0])

    run = rteframe.run(spec("escalate", first=cheap, then=judge.spec(), share=0.25), Data(train=train, test=test))
    assert len(list(filter(judge.number, judge.requests))) == run.to_json()["usage"]["calls"] == 20
    assert run.metrics["accuracy"] == 1
