import random

import numpy as np
import pytest

import rteframe
from rteframe import testing
from tests.support import DEMO, plugin, write

REQUIRED = {"escalate": ":first=cosine,then=coverage"}
BUILT_IN = [
    f"{part['kind']}/{part['name']}{REQUIRED.get(part['name'], '')}"
    for part in rteframe.list_parts().to_json()
    if part["plugin"] == "builtin" and part["kind"] not in ("dataset", "preset", "reader")
]
ON_WORDNET = [name for name in BUILT_IN if "wordnet" in name or "lemma" in name]


class MedianOfBatch:
    def fit(self, features, labels, pairs):
        pass

    def decide(self, features, pairs):
        return features[:, 0], features[:, 0] > np.median(features)


@pytest.mark.parametrize("name", ON_WORDNET)
def test_every_built_in_part_on_wordnet_keeps_its_contract(wordnet, name):
    assert {result.status for result in testing.check(name).results} == {"passed"}


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name not in ON_WORDNET])
def test_every_other_built_in_part_keeps_its_contract(name):
    assert {result.status for result in testing.check(name).results} == {"passed"}


@pytest.mark.parametrize(
    "name",
    [
        part["name"]
        for part in rteframe.list_parts().to_json()
        if (part["plugin"], part["kind"]) == ("builtin", "reader")
    ],
)
def test_every_built_in_reader_keeps_its_contract(name):
    write("beir/queries.jsonl", write("beir/corpus.jsonl", '{"_id": 1, "text": "a"}').read_text())
    contracts = '{"documents": [{"id": 1, "text": "ab", "spans": [[0, 1]]}], "labels": {"a": {"hypothesis": "h"}}}'
    sample = {
        "rte-xml": DEMO / "demo_test.xml",
        "tac": DEMO / "search_test",
        "table": write("a.csv", "text,hypothesis\na,b"),
        "contractnli": write("c.json", contracts),
        "beir": "beir",
    }[name]
    assert {result.status for result in testing.check(name, sample=sample).results} == {"passed"}


@pytest.mark.parametrize(
    ("kind", "part", "failed"),
    [
        ("normaliser", lambda text: text.lower(), "shape"),
        ("normaliser", lambda text: [text.split()[0]], "empty-text"),
        ("expander", lambda lemma: [random.random()], "shape"),
        ("decider", MedianOfBatch, "batch"),
        ("retriever", lambda texts, hypotheses: [[len(texts)]] * len(hypotheses), "shape"),
        ("retriever", lambda texts, hypotheses: [[0]], "shape"),
        ("reader", lambda path: [path.read_text().split("\t")], "bad-input"),
    ],
)
def test_wrong_parts_of_other_kinds_fail(kind, part, failed):
    assert testing.check(part, kind).failed == [failed]


def test_the_commands_status_says_whether_the_checks_passed(cli):
    options = ["plugins", "check", "--plugin", plugin("def part(t, h, *, x: float = 1): return x")]
    assert cli.json(*options, "mine")["passed"]
    assert not cli.json(*options, "mine:x=inf", status=1)["passed"]
