"""The rows of each subtask or topic."""

import numpy as np

from rteframe import Pairs
from rteframe_builtin.arrays import Ints


def rows_by_group(pairs: Pairs) -> dict[str, Ints]:
    """The groups come in the order of their names."""
    number_of = {name: number for number, name in enumerate(sorted(set(pairs.groups)))}
    numbers = np.fromiter(map(number_of.__getitem__, pairs.groups), dtype=np.int64, count=len(pairs))
    rows = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
    return dict(zip(number_of, rows, strict=True))
