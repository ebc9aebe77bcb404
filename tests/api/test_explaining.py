import pytest

import rteframe
from rteframe import Data, Dataset, System, Topic
from tests.support import plugin


def topic(name, hypotheses):
    texts = {f"d:{n}": f"{word} {name}" for n, word in enumerate(["rent is due", "pets are banned", "cars may park"])}
    found = [
        (key, f"d:{n}") for key, word in hypotheses.items() for n in range(3) if word.split()[0] in texts[f"d:{n}"]
    ]
    return Topic(name, texts, hypotheses, found)


def test_a_pair_that_the_fallback_decided_shows_the_fallbacks_threshold():
    known = {"r": "rent must be paid", "p": "pets stay out"}
    train = Dataset.from_topics(topic(f"lease{n}", known) for n in range(8))
    test = Dataset.from_topics([topic("new", known | {"c": "cars are welcome"})])
    benchmark = rteframe.Benchmark(description="", train=train, test=test)
    plugin("import builtins\npart = builtins.leases", "dataset", "leases")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("builtins.leases", benchmark, raising=False)
        workspace = rteframe.Workspace(plugins="plugin.py")
        run = rteframe.run(System(preset="learned-search"), Data("leases"), workspace=workspace)
    shown = [rteframe.explain(run.id, f"new/{key}/d:0", workspace=workspace).to_json()["threshold"] for key in "rc"]
    assert shown == [run.decider["threshold"], run.decider["fallback_threshold"]]
    assert shown[0] != shown[1]


@pytest.mark.parametrize(
    ("source", "marked"),
    [
        ("def part(t, h): return len(set(t.terms) & set(h.terms))", True),
        ("def part(t, h): return len(set(t.terms) & set(h.terms))\npart.cache = True", True),
        ("def part(t, h): return len(h.raw)", False),
        ("def part(t, h): return len(h.raw)\npart.cache = True", False),
        ("def part(t, h): return len(h.raw)\npart.reads_terms = False", False),
    ],
)
def test_words_are_marked_only_where_the_scorer_read_their_terms(cli, source, marked):
    plugin(source)
    cli("run", "--plugin=plugin.py", "--scorer=mine")
    assert bool(cli.json("explain", "mine", "101", "--plugin=plugin.py")["matched"]) == marked
    assert ("Marks" in cli("explain", "mine", "101", "--plugin=plugin.py").out) == marked


def test_a_scorer_keeps_its_own_attribute_for_a_threshold(cli):
    plugin("def part(t, h): return len(set(t.terms) & set(h.terms))\npart.decision_threshold = 99")
    assert cli.json("run", "--plugin=plugin.py", "--scorer=mine")["decider"]["threshold"] < 99


def test_no_word_is_marked_where_the_system_cannot_be_made_again():
    run = rteframe.run(lambda text, hypothesis: len(hypothesis.raw))
    assert rteframe.explain(run, "101").to_json()["matched"] == []


@pytest.mark.parametrize(("inner", "marked"), [("coverage", True), ("length-ratio", False)])
def test_claims_are_marked_only_where_the_scorer_that_judges_them_reads_terms(cli, inner, marked):
    cli("run", f"--scorer=claims:scorer={inner}", "--name=mine")
    assert bool(cli.json("explain", "mine", "101")["matched"]) == marked
