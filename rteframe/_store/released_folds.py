"""The folds of runs that releases 0.1.0 and 0.2.0 cross-validated. They stored none, so these are worked out."""

import numpy as np

from rteframe._base.arrays import Ints, compact
from rteframe._base.hashing import digest
from rteframe._data.side import Side
from rteframe._data.splits import Folds, deal_folds, fold_clusters


def released_folds(side: Side, folds: Folds, seed: int, table: str) -> Ints:
    layout, every = side.layout, np.ones(len(side.layout.hypotheses), dtype=bool)
    if side.task == "search":
        clusters = fold_clusters(side, every)
    elif folds == "group":
        clusters = layout.hypotheses.group
    elif table == digest(side.digest, f"cv:{folds},seed={seed}")[:12]:
        # 0.1.0 kept only identical texts together. Where 0.2.0 joined more than those, the run had another table.
        clusters = layout.texts.sentence
    else:
        clusters = layout.same_texts
    clusters = compact(clusters)[1]
    return clusters if folds == "group" else deal_folds(side, clusters, folds, seed, every)
