import numpy as np

import rteframe
from rteframe import System
from tests.support import plugin


def test_features_have_names_and_are_arrays():
    class Decider:
        def fit(self, features, labels, pairs):
            assert features.columns == ("subvcos", "negation/text", "negation/hypothesis")
            assert type(features.mean(axis=1)) is np.ndarray

        def decide(self, features, pairs):
            return features["subvcos"], features[:, 0] > 0.9

    assert rteframe.run(System(["subvcos", "negation"], Decider)).metrics["accuracy"] > 0.6


def test_a_decider_that_swaps_its_answers_is_told(cli):
    source = "class part:\n def fit(s, f, l, p): pass\n def decide(s, f, p): return f[:, 0] > 0.5, f[:, 0]"
    assert "confidences first" in cli("run", "--plugin", plugin(source, "decider"), "--decider", "mine", status=1).err
