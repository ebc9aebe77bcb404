"""Telling apart rows that share an id."""

from collections import Counter
from collections.abc import Sequence

from rteframe._base.messages import counted, shorten


def distinct_ids(ids: Sequence[str]) -> tuple[list[str], list[str]]:
    """The ids, with the second use of `x` as `x#2` and so on; and a note, where any was renamed."""
    taken, distinct = set(ids), list(ids)
    if len(taken) == len(ids):
        return distinct, []
    uses: Counter[str] = Counter()
    for place, each in enumerate(ids):
        uses[each] += 1
        if uses[each] > 1:
            while f"{each}#{uses[each]}" in taken:
                uses[each] += 1
            distinct[place] = f"{each}#{uses[each]}"
    renamed = [new for new, old in zip(distinct, ids, strict=True) if new != old]
    count = counted(len(renamed), "repeated id was", "repeated ids were")
    return distinct, [f"{count} numbered in the order of the file, as in {shorten(renamed[0])!r}."]
