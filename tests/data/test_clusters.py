import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import rteframe
from rteframe import Data, Pair
from rteframe._data.clusters import merge_clusters
from rteframe._reports.runs.run import result_of
from tests.data.related_pairs import reworded_copies


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=40))
def test_clusters_are_scipys_connected_components(links):
    texts, hypotheses = np.array(links).T
    graph = sparse.coo_array((np.ones(len(links)), (texts, hypotheses + 21)), shape=(42, 42))
    theirs, ours = sparse.csgraph.connected_components(graph)[1][texts], merge_clusters(texts, hypotheses)
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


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
