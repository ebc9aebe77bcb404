"""Claims and evidence, from any scorer that offers them, in every view."""

import csv
import json
from pathlib import Path

import pytest

import rteframe
from rteframe import Claim, Data, PluginError, System, Workspace, spec, testing
from tests.support import DEMO, plugin, write

PAID = """
    def part(text, hypothesis, *, fails_on: str = "\\0"):
        with Path(__file__).with_name("asked.txt").open("a") as log:
            print(ascii([text.raw, hypothesis.raw]), file=log)
        if fails_on in hypothesis.raw:
            raise OSError("refused")
        rteframe.report_usage(calls=1)
        return len(set(text.terms) & set(hypothesis.terms)) / len(set(hypothesis.terms))
    part.cache, part.version = True, "1"
"""
CONTEXTS = ["The port is old. The ferry left at noon.", "Rain closed the <b>bridge</b>. It is [red]long[/red]."]
ANSWERS = ["The ferry left. Rain closed the bridge.", "The port is old. Snow fell on <i>Oslo</i>.", "", "It is long."]
SYSTEM = ["--plugin", "plugin.py", "--scorer", "claims:scorer=mine,k=3", "--decider", "threshold:value=0.9"]


@pytest.fixture
def log():
    plugin(PAID)
    rows = zip(ANSWERS, ["yes", "no", "no", "yes"], strict=True)
    lines = (json.dumps({"contexts": CONTEXTS, "answer": answer, "label": label}) for answer, label in rows)
    return write("log.jsonl", "\n".join(lines))


def asked():
    return Path("asked.txt").read_text().splitlines()


class Words:
    """Each word is a claim, and its evidence is itself."""

    def score_claims(self, pairs):
        def claim(word, documents):
            evidence = [(number, word) for number, document in enumerate(documents) if word in document]
            return Claim(word, bool(evidence), evidence)

        return [[claim(word, text.documents) for word in hypothesis.raw.split()] for text, hypothesis in pairs]

    def score(self, pairs):
        return [min((claim.score for claim in claims), default=0) for claims in Words().score_claims(pairs)]


def test_any_scorer_can_give_evidence():
    testing.assert_conforms(Words)
    verdict = rteframe.fit(System(Words, "threshold:value=0.5")).check(["a ferry", "the port"], "port sank")
    port = {"claim": "port", "start": 0, "end": 4, "checked_as": "port", "confidence": 1, "verdict": "supported"}
    sank = {"claim": "sank", "start": 5, "end": 9, "checked_as": "sank", "confidence": 0, "verdict": "unverified"}
    evidence = {"document": 1, "sentence": "port", "start": 4, "end": 8}
    assert verdict.claims == [port | {"evidence": [evidence]}, sank | {"evidence": []}]
    assert verdict.skipped == []


@pytest.mark.parametrize(
    ("claims", "complaint"),
    [
        ([Claim("a", 1, [(0, "made up")])], "no such words"),
        ([Claim("a", 1, [(-1, "")])], "count documents from 0"),
        ([Claim("a", float("nan"))], "must be finite"),
        ([Claim("a", {"x": 1, "y": 2})], "each Claim one score"),
        ([Claim("a", "high")], "must return numbers"),
        (["a"], "a list of Claim"),
        (None, "failed in score_claims"),
    ],
)
def test_wrong_evidence_is_refused_in_use_and_by_the_checks(claims, complaint):
    class Wrong(Words):
        def score_claims(self, pairs):
            return [claims] * len(pairs)

    with pytest.raises(PluginError, match=complaint):
        rteframe.fit(System(Wrong, "threshold:value=0.5")).check("A text.", "text")
    with pytest.raises(AssertionError, match=complaint):
        testing.assert_conforms(Wrong)


@pytest.mark.parametrize(
    ("system", "data"),
    [
        (System("claims"), "demo"),
        (System(["cosine", "claims"], "logistic"), Data("demo", cv=2)),
        (System("claims", retriever="bm25:k=3"), Data(train=DEMO / "search_train", test=DEMO / "search_test")),
    ],
)
def test_a_lone_claim_is_decided_as_its_pair_is(system, data):
    rows = [row for row in rteframe.run(system, data).predictions() if row["confidence"] is not None]
    assert {len(row["claims"]) for row in rows} == {1}
    said = [(claim["confidence"], claim["verdict"] == "supported") for row in rows for claim in row["claims"]]
    assert said == [(row["confidence"], row["predicted"]) for row in rows]
    assert {yes for _, yes in said} == {True, False}


@pytest.mark.parametrize("more", [[], ["--no-cache"], ["--no-cache", "--jobs", "2", "--cv", "2"]])
def test_evidence_costs_no_second_answer(cli, log, more):
    run = cli.json("run", *SYSTEM, "--train" if "--cv" in more else "--test", DEMO / "demo_test.xml", *more)
    assert len(asked()) == len(set(asked())) == run["usage"]["calls"]
    assert all(row["claims"] for row in cli.json("export", run["id"]))


def test_check_asks_once_for_each_claim(log):
    system = System(spec("claims", scorer="mine"), "threshold:value=0.9")
    verdict = rteframe.fit(system, workspace=Workspace(plugins=["plugin.py"])).check(CONTEXTS, ANSWERS[1])
    assert len(asked()) == len(verdict.claims) == 2


def test_a_stored_run_keeps_its_evidence_and_needs_no_plugin_to_show_it(cli, log):
    predicted = [row["claims"] for row in cli.json("predict", log, *SYSTEM)]
    run = cli.json("run", "--test", log, *SYSTEM)["id"]
    assert [row["claims"] for row in cli.json("export", run)] == predicted
    assert cli.json("explain", run, "2")["claims"] == predicted[1]
    assert [claim["verdict"] for claim in predicted[1]] == ["supported", "unverified"]
    assert predicted[0][1]["evidence"][0] == {
        "document": 1,
        "sentence": "Rain closed the <b>bridge</b>.",
        "start": 0,
        "end": 30,
    }


def test_explain_pays_for_nothing(cli, log):
    run = cli.json("run", "--test", log, *SYSTEM, "--no-cache")["id"]
    paid_for = asked()
    assert "unverified" in cli("explain", run, "2", "--plugin", "plugin.py").out
    assert asked() == paid_for


def test_a_failed_claim_fails_its_pair_only(cli, log):
    system = [each.replace("scorer=mine", "scorer=mine:fails_on=Snow") for each in SYSTEM]
    rows = cli.json("predict", log, *system, "--skip-failed")
    assert [(row["confidence"], len(row["claims"])) for row in rows] == [(1, 2), (None, 0), (0, 0), (1, 1)]
    assert "Pair 2 was not scored" in cli("predict", log, *system, "--skip-failed").out


def test_the_terminal_shows_each_verdict_above_its_best_evidence(cli, log):
    lines = [" ".join(line.split()) for line in cli("predict", log, *SYSTEM).out.splitlines()]
    at = lines.index("supported 1.000 It is long.")
    assert lines[at - 3 : at + 2 : 4] == ["Pair 4: yes", "doc 2 It is [red]long[/red]."]
    assert "There is no claim." in lines
    assert "each claim's best 2 sentences" in " ".join(lines)


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_a_report_counts_verdicts_and_puts_failures_first_under_their_questions(cli, log, format):
    answers = enumerate(["It is long."] * 11 + [ANSWERS[1]], 1)
    write(log, "\n".join(json.dumps({"question": f"Why {n}?", "contexts": CONTEXTS, "answer": a}) for n, a in answers))
    shown = " ".join(cli("predict", log, *SYSTEM, "--format", format).out.split())
    assert "Yes for 11 of 12 pairs. Of 13 claims: 12 supported, 1 unverified." in shown
    assert shown.index("Pair 12: no. Why 12?") < shown.index("Pair 1: yes. Why 1?")


def test_a_log_comes_back_with_its_claims(cli, log):
    claims = [row["claims"] for row in cli.json("predict", log, *SYSTEM)]
    lines = cli("predict", log, *SYSTEM, "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["claims"] for line in lines] == claims
    table = csv.DictReader(cli("predict", log, *SYSTEM, "--format", "csv").out.splitlines())
    assert [json.loads(row["claims"]) for row in table] == claims


def test_other_systems_have_no_claims(cli):
    run = cli.json("run")["id"]
    assert "claims" not in cli.json("export", run)[0]
    assert "claims" not in cli.json("explain", run, "101")
