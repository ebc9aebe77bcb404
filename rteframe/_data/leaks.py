"""A warning that the topics of a search share what a system can learn."""

import numpy as np

from rteframe._base.messages import counted, warn
from rteframe._data.side import Side


def warn_of_shared_texts(side: Side) -> None:
    """For leaving one topic out. Topics often share a heading, so only texts that entail count."""
    layout = side.layout
    if len(side.groups) < 2:
        return
    texts = layout.locate(side.gold.positive)[0]
    placed = np.unique(layout.same_texts[texts] * len(side.groups) + layout.texts.group[texts])
    shared = int((np.bincount(placed // len(side.groups)) > 1).sum())
    if shared:
        warn(f"the groups, and so the folds, share {counted(shared, 'text')}, which can flatter the figures.")
