from sklearn.ensemble import RandomForestClassifier

import rteframe
from tests.support import plugin

OVERLAP = "def part(t, h): return len(set(h.terms) & set(t.terms)) / len(set(h.terms))"
PAIR = ["--text", "Cats sleep", "--hypothesis", "A cat sleeps often"]


def test_any_scorer_takes_a_normaliser_that_overrides_the_runs(cli):
    options = ["--plugin", plugin(OVERLAP, name="overlap"), "--normaliser", "lower"]
    (row,) = cli.json("score", *options, "--scorer", "overlap", "--scorer", "overlap:normaliser=stem", *PAIR)
    assert row["scores"] == {"overlap": 0.0, "overlap:normaliser=stem": 0.5}


def test_functions_and_classifiers_need_no_registration():
    def shared(text, hypothesis):
        return len(set(text.terms) & set(hypothesis.terms))

    forest = RandomForestClassifier(5)
    system = rteframe.System([shared, "subvcos"], forest, normaliser=str.split)
    first, second = rteframe.run(system), rteframe.run(system)
    assert first.name == "shared+subvcos/split/RandomForestClassifier"
    assert (first.id, first.metrics) == (second.id, second.metrics)
    assert not hasattr(forest, "estimators_")


def test_passed_in_parts_that_share_a_name_are_told_apart():
    first, second = (lambda t, h: len(t.raw)), (lambda t, h: len(h.raw))
    assert rteframe.score([("ab", "c")], [first, second]).to_json()[0]["scores"] == {"lambda": 2, "lambda-2": 1}
    rteframe.sweep([first, second])
    names = {run.name for run in rteframe.leaderboard()}
    assert [name[:9] for name in names] == ["lambda (#", "lambda (#"]
