"""GLUE's SNLI and MNLI files, whose rows have as many annotators' votes as were cast, and then the gold label."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rteframe_builtin.readers.labels import is_label

_VOTE_COLUMN = re.compile(r"label[\W_]*\d+", re.IGNORECASE)
_GOLD_COLUMN = re.compile(r"gold[\W_]*label", re.IGNORECASE)


@lru_cache(maxsize=1)
def _first_vote(header: tuple[str, ...]) -> int | None:
    """The place of `label1`, where a header ends in `label1`, ..., `gold_label`."""
    gold = len(header) - 1
    if not _GOLD_COLUMN.fullmatch(header[gold]):
        return None
    first = gold
    while first > 0 and _VOTE_COLUMN.fullmatch(header[first - 1]):
        first -= 1
    return first if first < gold else None


class VoteRepair:
    """A `repair_row` for `read_table`, which moves a row's last cell under `gold_label` and counts such rows."""

    def __init__(self) -> None:
        self._repaired = 0

    def __call__(self, header: Sequence[str], cells: Sequence[Any]) -> Sequence[Any]:
        first_vote = _first_vote(tuple(header))
        if first_vote is None:
            return cells
        surplus = cells[len(header) :]
        if surplus and not any(cell is not None and str(cell).strip() for cell in surplus):
            return cells  # It only ends in extra delimiters.
        labels = cells[first_vote:]
        if len(labels) < 2 or not all(is_label(str(label)) for label in labels):
            return cells
        self._repaired += 1
        *others, gold = cells
        padding = [""] * (len(header) - len(cells))
        return [*others[: len(header) - 1], *padding, gold]

    def notes(self, file_name: str, header: Sequence[str]) -> list[str]:
        if not self._repaired:
            return []
        rows = "1 row" if self._repaired == 1 else f"{self._repaired:,} rows"
        return [
            f"In {rows} of {file_name} with more or fewer votes than the header, the last cell is the {header[-1]}."
        ]
