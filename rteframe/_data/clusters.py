"""Clusters of related pairs. A fold never parts a cluster, and intervals and tests draw its pairs together.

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
    # The same, were only texts, topics and units to relate pairs.
    without_hypotheses: Ints
    # True where shared hypotheses would join most of the data, and so were passed over.
    ignores_hypotheses: bool = False


def joined(clusters: Ints, keys: Ints) -> Ints:
    """The clusters, merged wherever two have a key in common. If none do, they keep their numbers."""
    first_with_key = np.unique(keys, return_index=True)[1]
    linked = clusters[first_with_key][compact(keys)[1]]
    parent = np.arange(int(clusters.max(initial=0)) + 1)
    while (parent[clusters] != parent[linked]).any():
        ends = parent[clusters], parent[linked]
        np.minimum.at(parent, np.maximum(*ends), np.minimum(*ends))
        while (parent[parent] != parent).any():
            parent = parent[parent]
    return compact(parent[clusters])[1]


def plain_clusters(layout: Layout) -> Ints:
    """For each hypothesis, the number of its text; in search, that of its topic, or its own if there is one topic."""
    if layout.task == "pairs":
        return compact(layout.same_texts)[1]
    if len(layout.group_names) > 1:
        return layout.hypotheses.group
    return np.arange(len(layout.hypotheses))


def _joins_most(before: Ints, after: Ints) -> bool:
    """Whether merging leaves too few clusters to split, or most of the pairs in oversized ones."""
    parts = np.bincount(after[np.unique(before, return_index=True)[1]])
    if len(parts) == parts.sum():
        return False
    oversized = parts > max(_HANDFUL, _LARGEST_SHARE * parts.sum())
    return len(parts) < _HANDFUL or bool(oversized[after].mean() > 0.5)


def clusters_of(layout: Layout, units: Ints | None) -> Clusters:
    numbers = plain_clusters(layout)
    if units is not None:
        numbers = joined(numbers, units)
    if layout.task == "search":
        return Clusters(numbers, numbers)
    with_hypotheses = joined(numbers, layout.same_hypotheses)
    if _joins_most(numbers, with_hypotheses):
        return Clusters(numbers, numbers, ignores_hypotheses=True)
    return Clusters(with_hypotheses, numbers)
