"""Telling apart rows that share an id."""

from collections import Counter
from collections.abc import Sequence

from rteframe._base.messages import counted, shorten


def distinct_ids(ids: Sequence[str]) -> tuple[list[str], list[str]]:
    """The ids, with the second use of `x` as `x#2` and so on; and a note, where any was renamed."""
    taken = set(ids)
    distinct = list(ids)
    if len(taken) == len(ids):
        return distinct, []
    uses: Counter[str] = Counter()
    renamed = []
    for row, row_id in enumerate(ids):
        uses[row_id] += 1
        if uses[row_id] == 1:
            continue
        while f"{row_id}#{uses[row_id]}" in taken:
            uses[row_id] += 1
        distinct[row] = f"{row_id}#{uses[row_id]}"
        renamed.append(distinct[row])
    count = counted(len(renamed), "repeated id was", "repeated ids were")
    return distinct, [f"{count} numbered in the order of the file, as in {shorten(renamed[0])!r}."]
