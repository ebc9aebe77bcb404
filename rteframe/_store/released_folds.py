"""The folds of runs that releases 0.1.0 and 0.2.0 cross-validated. They stored none, so these are worked out."""

import numpy as np

from rteframe._base.arrays import Ints, compact
from rteframe._base.hashing import digest
from rteframe._data.clusters import plain_clusters
from rteframe._data.side import Side
from rteframe._data.splits import Folds, deal_folds


def released_folds(side: Side, folds: Folds, seed: int, table: str) -> Ints:
    layout = side.layout
    if folds == "group":
        return compact(layout.hypotheses.group)[1]
    # 0.1.0 kept only identical texts together. Where 0.2.0 joined more than those, it gave the run another table.
    if side.task == "pairs" and table == digest(side.digest, f"cv:{folds},seed={seed}")[:12]:
        clusters = layout.texts.sentence
    else:
        clusters = plain_clusters(layout)
    return deal_folds(side, compact(clusters)[1], folds, seed, np.ones(len(clusters), dtype=bool))
