"""No text or hypothesis is on both sides of a fold unnoticed."""

import random
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import rteframe
from rteframe import Data, Pair
from rteframe._data.clusters import merge_clusters
from rteframe._reports.runs.run import result_of

SPELLINGS = {
    "case": str.upper,
    "spacing": lambda text: f" {text.replace(' ', '  ')}\n",
    "unicode form": lambda text: unicodedata.normalize("NFD", text).replace(" ", "\u00a0"),
}


class Memoriser:
    def fit(self, pairs, labels):
        self.seen = dict(zip(map(self.key, pairs.texts.raw), labels, strict=True))

    def score(self, pairs):
        return [float(self.seen.get(self.key(text), 0.5)) for text in pairs.texts.raw]

    def key(self, text):
        return "".join(unicodedata.normalize("NFC", text).lower().split())


def twins(respell, groups=(None, None)):
    """Each text twice, with one random label."""
    chance, pairs = random.Random(0), []
    for number in range(150):
        text, label = f"café number {number}", chance.random() < 0.5
        pairs += [
            Pair(each, "h", label, group=group) for each, group in zip((text, respell(text)), groups, strict=True)
        ]
    return pairs


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_texts_that_differ_only_in_spelling_stay_in_one_fold(respell):
    run = rteframe.run(rteframe.System(Memoriser, "threshold:value=0.75"), Data(train=twins(respell), cv=5))
    assert run.metrics["recall"] == 0


def test_only_folds_that_changed_get_another_table():
    # The tables that release 0.1.0 gave these two.
    released = {"same": "336fa6ebd609", "twins": "a186399a986d"}
    assert rteframe.run("dice", Data(train=twins(str), cv=5)).table == released["same"]
    assert rteframe.run("dice", Data(train=twins(str.upper), cv=5)).table != released["twins"]


def test_folds_that_keep_hypotheses_together_get_another_table_than_release_0_2_0_gave():
    assert rteframe.run("dice", Data(train=reworded_copies(), cv=5)).table != "487d9d75b8c8"
    assert rteframe.run("dice", Data(train=reworded_copies()[::3], cv=5)).table == "675dc8c3b4d9"


def test_leaving_a_group_out_trains_on_no_text_of_that_group():
    shared = twins(str.upper, "ab")
    own = [Pair(f"only in {group} {n}", "h", n % 2 == 0, group=group) for group in "ab" for n in range(10)]
    run = rteframe.run(rteframe.System(Memoriser, "threshold:value=0.75"), Data(train=shared + own, cv="group"))
    assert run.metrics["recall"] == 0
    assert "Pairs that share a text with the group left out were not trained on." in run.to_json()["notes"]


def test_leaving_a_group_out_is_refused_where_the_groups_share_every_text():
    with pytest.raises(rteframe.InputError, match="leaves nothing to train on"):
        rteframe.run("dice", Data(train=twins(str.upper, "ab"), cv="group"))


class HypothesisMemoriser(Memoriser):
    def fit(self, pairs, labels):
        self.seen = dict(zip(map(self.key, pairs.hypotheses.raw), labels, strict=True))

    def score(self, pairs):
        return [float(self.seen.get(self.key(each), 0.5)) for each in pairs.hypotheses.raw]


def reworded_copies(respell=str):
    """Each hypothesis under three texts, with one random label."""
    chance, pairs = random.Random(0), []
    for number in range(60):
        hypothesis, label = f"café claim {number}", chance.random() < 0.5
        pairs.append(Pair(f"text {number}", hypothesis, label))
        pairs += [Pair(f"{lead} text {number}", respell(hypothesis), label) for lead in ("Reportedly,", "They say")]
    return pairs


@pytest.mark.parametrize("respell", [str, *SPELLINGS.values()], ids=["same", *SPELLINGS])
def test_pairs_that_share_a_hypothesis_stay_in_one_fold(respell):
    system = rteframe.System(HypothesisMemoriser, "threshold:value=0.75")
    assert rteframe.run(system, Data(train=reworded_copies(respell), cv=5)).metrics["recall"] == 0


def test_a_decider_learns_from_no_score_that_saw_the_same_hypothesis():
    seen = []

    class Watching:
        def fit(self, features, labels, pairs):
            seen.extend(np.asarray(features)[:, 0].tolist())

        def decide(self, features, pairs):
            return np.asarray(features)[:, 0], np.asarray(features)[:, 0] > 0.5

    rteframe.run(rteframe.System(HypothesisMemoriser, Watching), Data("demo", train=reworded_copies()))
    assert set(seen) == {0.5}


def test_a_scorer_with_a_model_for_each_hypothesis_is_still_of_use_on_pairs():
    def side(first):
        return [
            Pair(f"clause {n} {'alpha' if n % 2 else 'beta'} of form {h}", f"rule {h}", n % 2 == h % 2)
            for h in range(25)
            for n in range(first, first + 20)
        ]

    run = rteframe.run(rteframe.System(preset="learned-search"), Data(train=side(0), test=side(100)))
    assert run.metrics["accuracy"] > 0.95


def test_copies_of_a_pair_do_not_narrow_its_interval():
    pairs = reworded_copies()
    rteframe.run(rteframe.System("dice", "threshold:value=2"), Data(train=pairs, test=pairs))
    (row,) = rteframe.leaderboard().to_json()
    right = sum(not pair.label for pair in pairs[::3])
    assert row["units"] == "60 clusters"
    assert row["interval"] == pytest.approx(stats.binomtest(right, 60).proportion_ci(), abs=0.01)


@pytest.mark.parametrize("hypotheses", [1, 3, 8])
def test_a_few_fixed_hypotheses_leave_the_folds_to_the_texts_and_the_run_says_so(hypotheses):
    pairs = [Pair(f"text {number}", f"topic {number % hypotheses}", number % 5 < 2) for number in range(120)]
    run = rteframe.run("dice", Data(train=pairs, cv=5))
    assert np.bincount(result_of(run).folds()).tolist() == [24] * 5
    assert any("keep to shared texts" in note for note in run.to_json()["notes"])


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=40))
def test_clusters_are_scipys_connected_components(links):
    texts, hypotheses = np.array(links).T
    graph = sparse.coo_array((np.ones(len(links)), (texts, hypotheses + 21)), shape=(42, 42))
    theirs, ours = sparse.csgraph.connected_components(graph)[1][texts], merge_clusters(texts, hypotheses)
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def test_a_stored_run_keeps_its_folds():
    run = rteframe.run("dice", Data(train=reworded_copies(), cv=5))
    folds = result_of(rteframe.Workspace().get(run.id)).folds()
    assert np.array_equal(folds, result_of(run).folds())
    assert np.array_equal(folds, np.repeat(folds[::3], 3))


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_sides_overlap_however_their_texts_are_spelt(caplog, respell):
    pairs = twins(respell)
    rteframe.run("dice", Data(train=pairs[::2], test=pairs[1::2]))
    assert "share 150 pairs" in caplog.text
