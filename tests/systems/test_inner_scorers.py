"""A scorer that holds a scorer, as a stranger's plugin uses it."""

from pathlib import Path

import numpy as np
import pytest

import rteframe
from rteframe import Data, InnerScorer, InputError, Pair, System, Workspace, spec, testing
from tests.support import DEMO, write

PLUGIN = '''
from pathlib import Path
import numpy as np
import rteframe
from rteframe import InnerScorer, Untracked

LOG = Path(__file__).with_name("asked.txt")

def overlap(text, hypothesis):
    return len(set(text.terms) & set(hypothesis.terms)) / max(len(hypothesis.terms), 1)

def paid(text, hypothesis, *, times: float = 1, plus: float = 0, key: Untracked[str] = "", fails_on: str = "\\0"):
    with LOG.open("a") as log:
        print(ascii([text.raw, hypothesis.raw]), file=log)
    if fails_on in hypothesis.raw:
        raise OSError(f"refused with {key}")
    rteframe.report_usage(calls=1)
    return overlap(text, hypothesis) * times + plus
paid.cache, paid.version = True, "1"

class Memory:
    """Perfect on what it was trained on, and worthless on anything else."""
    def fit(self, pairs, labels):
        self.known = dict(zip(pairs.hypotheses.raw, map(float, labels)))
    def score(self, pairs):
        return [self.known.get(each, 0.5) for each in pairs.hypotheses.raw]

class Doubled:
    def __init__(self, scorer: InnerScorer = "coverage", by: float = 2):
        self.scorer, self.by = scorer, by
    def score(self, pairs):
        return self.scorer.score(pairs) * self.by

class Centred:
    def __init__(self, scorer: InnerScorer):
        self.scorer = scorer
    def fit(self, pairs):
        scores = self.scorer.score(pairs)
        self.mean, self.spread = float(scores.mean()), float(scores.std())
    def score(self, pairs):
        return {"centred": self.scorer.score(pairs) - self.mean, "spread": np.full(len(pairs), self.spread)}

@rteframe.hookimpl
def rteframe_scorers():
    return {"paid": paid, "memory": Memory, "doubled": Doubled, "centred": Centred}
'''
SEARCH = Data(train=DEMO / "search_train", test=DEMO / "search_test")
SECRET = "sk-a81Xq0secret"


@pytest.fixture
def workspace():
    return Workspace(plugins=[write("holders.py", PLUGIN)])


def asked():
    return Path("asked.txt").read_text().splitlines() if Path("asked.txt").exists() else []


def confidences(system, data="demo", **more):
    return np.array([row["confidence"] for row in rteframe.run(system, data, **more).predictions()])


@pytest.mark.parametrize(
    ("inner", "data"),
    [
        ("paid:times=3,plus=1", "demo"),
        ("cosine:normaliser=lower", "demo"),
        ("coverage", Data("demo", cv=3)),
        ("coverage", SEARCH),
    ],
)
def test_an_inner_scorer_scores_as_it_does_alone(workspace, inner, data):
    held = confidences(spec("doubled", scorer=inner), data, workspace=workspace)
    assert held == pytest.approx(2 * confidences(inner, data, workspace=workspace))
    assert held.std() > 0


def test_holders_nest_with_either_quote(workspace):
    plain = confidences("paid:times=3,plus=1", workspace=workspace)
    written = """doubled:scorer="doubled:scorer='paid:times=3,plus=1',by=5",by=10"""
    assert confidences(written, workspace=workspace) == pytest.approx(50 * plain)
    run = rteframe.run(written, "demo", workspace=workspace)
    again = rteframe.predict(DEMO / "demo_test.xml", run=run.id, workspace=workspace)
    assert [row["confidence"] for row in again] == pytest.approx(50 * plain)


def test_inner_options_without_quotes_are_told_to_have_them(workspace):
    with pytest.raises(InputError, match=r"no option 'plus'.*inside quotes: scorer='NAME:a=1,b=2'"):
        rteframe.run("doubled:scorer=paid:times=3,plus=1", "demo", workspace=workspace)


def test_the_runs_normaliser_reaches_the_inner_scorer(workspace):
    held = confidences(System("doubled", normaliser="lower"), workspace=workspace)
    assert held == pytest.approx(2 * confidences(System("coverage", normaliser="lower")))
    assert held != pytest.approx(2 * confidences("coverage"))


class Negated:
    def __init__(self, inner: InnerScorer):
        self.inner = inner

    def score(self, pairs):
        return -self.inner.score(pairs)


def length(text, hypothesis):
    return len(hypothesis.raw)


def test_python_objects_can_be_held_and_can_hold(workspace):
    plain = confidences(length)
    assert confidences(spec("doubled", scorer=length), workspace=workspace) == pytest.approx(2 * plain)
    assert confidences(Negated(Negated(length))) == pytest.approx(plain)
    assert confidences(Negated("coverage")) == pytest.approx(-confidences("coverage"))
    nested = spec("doubled", scorer=spec("doubled", scorer=length))
    assert confidences(nested, workspace=workspace) == pytest.approx(4 * plain)


def test_another_inner_scorer_or_option_is_another_run(workspace):
    inners = ["coverage", "cosine", "cosine:normaliser=lower", "doubled", length, lambda text, hypothesis: 1.0]
    assert len({rteframe.run(spec("doubled", scorer=each), "demo", workspace=workspace).id for each in inners}) == 6


@pytest.mark.parametrize("jobs", [1, 2])
def test_inner_scores_are_cached_and_shared_with_a_plain_run(workspace, jobs):
    held = rteframe.run("doubled:scorer=paid", "demo", workspace=Workspace(plugins=["holders.py"], jobs=jobs))
    paid_for = asked()
    plain = rteframe.run("paid", "demo", workspace=workspace)
    assert asked() == paid_for
    assert held.to_json()["usage"] == plain.to_json()["usage"] == {"calls": len(set(paid_for))}
    assert len(paid_for) == len(set(paid_for)) > 100


def test_folds_pay_for_each_pair_once_even_with_no_cache(workspace):
    system = System("centred:scorer=paid", "logistic")
    run = rteframe.run(system, Data("demo", cv=3), workspace=Workspace(plugins=["holders.py"], cache=False, jobs=2))
    assert len(asked()) == len(set(asked())) == run.to_json()["usage"]["calls"]


def test_an_inner_scorer_that_learns_labels_cannot_leak_them(workspace):
    run = rteframe.run("doubled:scorer=memory", "demo", workspace=workspace)
    assert run.to_json()["decider"]["training_accuracy"] < 0.7


def test_a_holder_learns_from_scores_that_did_not_see_their_labels(workspace):
    train = [Pair(f"text {n}", f"claim {n}", n % 2 == 0) for n in range(20)]
    scores = rteframe.score([("a", "claim 0")], "centred:scorer=memory", Data(train=train), workspace=workspace)
    assert scores.values.tolist() == [[0.5, 0]]


def test_an_inner_secret_is_nowhere(cli, workspace):
    system = ["--plugin", "holders.py", "--scorer", f"doubled:scorer='doubled:scorer=''paid:key={SECRET},times=2'''"]
    shown = [cli("run", *system, "--save-fitted", "saved", "--format", "json"), cli("leaderboard")]
    shown.append(cli("sweep", *system, "--scorer", "cosine"))
    shown.append(cli("run", *system[:3], f"doubled:scorer='paid:key={SECRET},fails_on=a'", status=1))
    assert "refused with" in shown[-1].err
    assert SECRET not in repr(shown)
    files = [path for folder in (".rteframe", "saved") for path in Path(folder).rglob("*") if path.is_file()]
    assert not [path for path in files if SECRET.encode() in path.read_bytes()]
    without = cli.json("run", *system[:3], "doubled:scorer='doubled:scorer=paid:times=2'")
    assert without["id"] in shown[0].out


@pytest.mark.parametrize("scorer", ["centred:scorer=doubled", "doubled:scorer=memory", "centred:scorer=paid"])
def test_a_saved_holder_keeps_what_each_scorer_learned(workspace, scorer):
    fitted = rteframe.fit(System(scorer, None if "memory" in scorer else "logistic"), "demo", workspace=workspace)
    fitted.save("saved")
    source = DEMO / "demo_train.xml"
    rows = list(fitted.predict(source))
    assert list(rteframe.load("saved", workspace=Workspace(plugins=["holders.py"])).predict(source)) == rows
    assert len({row["confidence"] for row in rows}) > 1


def test_a_pair_that_the_inner_scorer_fails_on_is_skipped_and_counted(cli, workspace):
    failing = sum("The" in pair.hypothesis for pair in rteframe.read("demo"))
    system = ["--plugin", "holders.py", "--scorer", "doubled:scorer=paid:fails_on=The"]
    assert "scorer 'paid'" in cli("run", *system, status=1).err
    assert cli.json("run", *system, "--skip-failed")["failed"] == failing > 0


@pytest.mark.parametrize(
    "scorer", ["doubled", "doubled:scorer=memory", "centred:scorer=paid", "doubled:scorer=strings"]
)
def test_a_holder_passes_the_checks(cli, workspace, scorer):
    assert "failed" not in cli("plugins", "check", scorer, "--plugin", "holders.py").out.replace("0 failed", "")


def test_the_checks_find_a_fault_in_a_holder():
    class Centred(Negated):
        def score(self, pairs):
            return (scores := self.inner.score(pairs)) - scores.mean()

    with pytest.raises(AssertionError, match="batch of its own"):
        testing.assert_conforms(Centred("coverage"))
