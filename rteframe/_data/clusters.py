"""Clusters of related pairs. A fold never splits a cluster, and intervals and tests draw its pairs together.

Pairs are related if they share a text, a hypothesis or a unit, and a cluster is a connected component of that
relation. In search it is a topic, or several topics that share a unit. With a single topic, hypotheses take its place.
"""

from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, compact
from rteframe._data.layout import Layout

# A cluster is oversized if its hypotheses join more than this share of the data, and more than a handful of texts.
_LARGEST_SHARE = 0.05
_HANDFUL = 5


class Clusters(NamedTuple):
    # For each hypothesis, its cluster's number, from 0.
    numbers: Ints
    # The same, if only texts, topics and units related pairs.
    without_hypotheses: Ints
    # True where shared hypotheses would join most of the data, and so were passed over.
    ignores_hypotheses: bool = False


def clusters_of(layout: Layout, units: Ints | None) -> Clusters:
    numbers = base_clusters(layout)
    if units is not None:
        numbers = merge_clusters(numbers, units)
    if layout.task == "search":
        return Clusters(numbers, numbers)
    with_hypotheses = merge_clusters(numbers, layout.same_hypotheses)
    if joins_most(numbers, with_hypotheses):
        return Clusters(numbers, numbers, ignores_hypotheses=True)
    return Clusters(with_hypotheses, numbers)


def base_clusters(layout: Layout) -> Ints:
    """For each hypothesis, the number of its text; in search, that of its topic, or its own if there is one topic."""
    if layout.task == "pairs":
        return compact(layout.same_texts)[1]
    if len(layout.group_names) > 1:
        return layout.hypotheses.group
    return np.arange(len(layout.hypotheses))


def merge_clusters(clusters: Ints, keys: Ints) -> Ints:
    """The clusters, merged wherever two have a key in common. If none do, they keep their numbers.

    This is union-find on whole arrays. SciPy has connected components, but is slow to import.
    """
    _, first_with_key = np.unique(keys, return_index=True)
    _, key_numbers = compact(keys)
    linked = clusters[first_with_key][key_numbers]
    parent = np.arange(int(clusters.max(initial=0)) + 1)
    while (parent[clusters] != parent[linked]).any():
        roots = parent[clusters], parent[linked]
        np.minimum.at(parent, np.maximum(*roots), np.minimum(*roots))
        while (parent[parent] != parent).any():
            parent = parent[parent]
    return compact(parent[clusters])[1]


def joins_most(before: Ints, after: Ints) -> bool:
    """Whether a merge leaves too few clusters to split, or most of the pairs in oversized ones.

    A few fixed hypotheses do this, as in zero-shot classification.
    """
    _, first_of_cluster = np.unique(before, return_index=True)
    # For each cluster after the merge, the number of clusters that went into it.
    merged = np.bincount(after[first_of_cluster])
    if len(merged) == merged.sum():
        return False
    oversized = merged > max(_HANDFUL, _LARGEST_SHARE * merged.sum())
    return len(merged) < _HANDFUL or bool(oversized[after].mean() > 0.5)
