"""No text or hypothesis is on both sides of a fold unnoticed."""

import unicodedata

import numpy as np
import pytest

import rteframe
from rteframe import Data, Pair
from rteframe._reports.runs.run import result_of
from tests.data.related_pairs import SPELLINGS, reworded_copies, twins


class Memoriser:
    def fit(self, pairs, labels):
        self.seen = dict(zip(map(self.key, pairs.texts.raw), labels, strict=True))

    def score(self, pairs):
        return [float(self.seen.get(self.key(text), 0.5)) for text in pairs.texts.raw]

    def key(self, text):
        return "".join(unicodedata.normalize("NFC", text).lower().split())


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_texts_that_differ_only_in_spelling_stay_in_one_fold(respell):
    run = rteframe.run(rteframe.System(Memoriser, "threshold:value=0.75"), Data(train=twins(respell), cv=5))
    assert run.metrics["recall"] == 0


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


def test_a_stored_run_keeps_its_folds():
    run = rteframe.run("dice", Data(train=reworded_copies(), cv=5))
    folds = result_of(rteframe.Workspace().get(run.id)).folds()
    assert np.array_equal(folds, result_of(run).folds())
    assert np.array_equal(folds, np.repeat(folds[::3], 3))


def test_too_few_texts_for_the_folds_are_put_down_to_the_limit_only_where_there_was_one():
    dataset = rteframe.Dataset.from_pairs(reworded_copies()[:12:3])
    dataset.notes.append("A sample of last week's answers.")
    with pytest.raises(rteframe.InputError, match=r"has 4\.$"):
        rteframe.run("dice", Data(train=dataset, cv=5))
    with pytest.raises(rteframe.InputError, match="has 2 after --limit cut it down"):
        rteframe.run("dice", Data(train=dataset, cv=5, limit=2))
