import pickle
from collections import Counter

import rteframe
from rteframe import Data, System
from tests.systems.spy import Spy, topics


def test_nothing_that_a_scorer_is_handed_leads_to_a_label():
    def handed(positive):
        Spy.scored.clear()
        rows = [(f"text {n}", f"h {n}", n % 4 in positive) for n in range(8)]
        rteframe.run(Spy, Data(train=rows[:4], test=rows[4:]), workspace=workspace)
        return [pickle.dumps(pairs) for _, pairs in Spy.scored]

    # All that can be reached from the pairs is the same, byte for byte, whatever the labels are.
    workspace = rteframe.Workspace()
    assert handed({0, 1}) == handed({2}) != []


def test_each_distinct_sentence_is_normalised_once_and_a_fixed_scorer_meets_each_pair_once():
    normalised, scored = Counter(), Counter()

    def counting(text):
        normalised[text] += 1
        return text.split()

    def fixed(text, hypothesis):
        scored["pairs"] += 1
        return len(text.terms) - len(hypothesis.terms)

    rteframe.run(System([fixed], normaliser=counting), Data(train=topics(), cv="group"))
    assert set(normalised.values()) == {1}
    assert scored["pairs"] == len(topics())


def test_the_decider_trains_on_out_of_fold_scores_of_a_scorer_that_takes_labels():
    class Memoriser:
        def fit(self, pairs, labels):
            self.seen = dict(zip(pairs.ids, labels, strict=True))

        def score(self, pairs):
            return [float(self.seen.get(pair_id, 0.25)) for pair_id in pairs.ids]

    assert rteframe.run(Memoriser).decider["training_accuracy"] < 0.6
