"""A decision and a confidence for each pair of a dataset."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from rteframe._analysis.pair_rows import PROBABILITY_COLUMNS, pair_rows
from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import shorten
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions
from rteframe._reports.blocks import Block, Sheet, number
from rteframe._reports.formats.writers import Content, formats_with
from rteframe._reports.pairs import claims
from rteframe._reports.pairs.page.answers import predictions_page
from rteframe._reports.report import SCREEN_ROWS, Report, screen_note

ADDED_COLUMNS = ("predicted", "confidence")
# The keys whose values come from the table as they are.
_COPIED_KEYS = ("id", "group", "question", "text", "hypothesis")
_PAIRS_AT_ONCE = 10_000
_SHOWN_CHARACTERS = 70


class Predictions(Report):
    """Iterating gives a dict a pair, in the data's order. A pair that a retriever dropped has no confidence.

    From `predict`, `usage` has what the scorers reported, such as tokens and cost.
    """

    _formats = formats_with("predictions")

    def __init__(
        self,
        decisions: Decisions,
        name: str,
        scored_only: bool = False,
        stored_columns: Callable[[], Columns] | None = None,
        usage: Mapping[str, float] | None = None,
    ) -> None:
        self.usage = dict(usage or {})
        self._stored_columns = stored_columns
        self._decisions = decisions
        self._side = decisions.side
        self._name = name
        self._scored_only = scored_only

    def __len__(self) -> int:
        return len(self._decisions.asked) if self._scored_only else len(self._side)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for start in range(0, len(self), _PAIRS_AT_ONCE):
            block = np.arange(start, min(start + _PAIRS_AT_ONCE, len(self)))
            yield from self._rows(self._decisions.asked[block] if self._scored_only else block)

    def _rows(self, positions: Ints) -> Iterator[dict[str, Any]]:
        decisions = self._decisions
        failed = set()
        if decisions.failed_positions is not None:
            failed = set(positions[find_sorted(decisions.failed_positions, positions)[1]].tolist())
        for position, row in zip(positions.tolist(), pair_rows(decisions, positions), strict=True):
            # Every row has this wherever failures were skipped, so that a file's columns do not depend on luck.
            if decisions.failed_positions is not None:
                row["failed"] = position in failed
            if decisions.findings is not None:
                row["claims"] = decisions.claims_at(position)
                row["skipped"] = decisions.skipped_at(position)
            yield row

    def _content(self) -> Content:
        return super()._content()._replace(predictions=(self._decisions, self._name))

    def _json(self) -> Iterator[dict[str, Any]]:
        if len(self) > PAIRS_WITHOUT_RETRIEVER:
            raise InputError(f"there are {len(self):,} pairs. Add --scored-only for those that the retriever kept.")
        if not self._side.source_rows or len(self) == 0:
            return iter(self)
        return self._with_own_columns()

    def _source_table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        """The header of the table that the data was, and its rows for the pairs that are shown."""
        assert self._side.source_rows
        header, rows = self._side.source_rows
        if self._scored_only:
            rows = [rows[position] for position in self._decisions.asked.tolist()]
        return header, rows

    def _with_own_columns(self) -> Iterator[dict[str, Any]]:
        """The usual keys, and then each of the table's columns that is not one of those already."""
        header, rows = self._source_table()
        repeated = {place: name for place, name in enumerate(header) if name in _COPIED_KEYS}
        for row, answer in zip(rows, self, strict=True):
            repeated = {place: name for place, name in repeated.items() if _is_copy(row[place], answer.get(name))}
        places = [place for place in range(len(header)) if place not in repeated]
        usual_keys = list(next(iter(self)))
        names = _unique([*usual_keys, *(header[place] for place in places)])[len(usual_keys) :]
        for row, answer in zip(rows, self, strict=True):
            yield answer | {name: row[place] for name, place in zip(names, places, strict=True)}

    def _records(self) -> Iterator[dict[str, Any]]:
        """Where the data was a table, its own rows with the answers added."""
        if not self._side.source_rows:
            return self._json()
        header, rows = self._source_table()
        added = list(ADDED_COLUMNS)
        if self._side.classes == 3:
            added.append("predicted_class")
        if self._decisions.probabilities is not None:
            added += PROBABILITY_COLUMNS
        if self._decisions.failed_positions is not None:
            added.append("failed")
        if self._decisions.findings is not None:
            added += ["claims", "skipped"]
        names = _unique([*header, *added])
        return (
            dict(zip(names, [*row, *map(answer.get, added)], strict=True))
            for row, answer in zip(rows, self, strict=True)
        )

    @property
    def _title(self) -> str:
        return f"{self._name} on {self._side.name}"

    def _blocks(self) -> Sequence[Block]:
        rows = [_cells(row) for row in islice(self, SCREEN_ROWS)]
        header = ["id", "hypothesis", "confidence", "predicted", "gold"]
        sheet = Sheet(self._title, header, rows, prose=(0, 1), notes=screen_note(len(self), "pairs"))
        if self._decisions.findings is None:
            return [sheet]
        shown, total = self._failures_first(claims.PAIRS_ON_SCREEN)
        return [sheet, *claims.claims_on_screen(shown, total), claims.tally(self._decisions)]

    def _page(self) -> str:
        stored = self._stored_columns() if self._stored_columns else None
        return predictions_page(self._title, self._decisions, stored)

    def _failures_first(self, most: int) -> tuple[list[dict[str, Any]], int]:
        """The rows whose claims are shown, and how many rows there are to choose from."""
        # In search, most pairs may never have been scored.
        rows = Predictions(self._decisions, self._name, scored_only=self._scored_only or self._side.task == "search")
        failures = (row for row in rows if not row["predicted"])
        passes = (row for row in rows if row["predicted"])
        return list(islice(chain(failures, passes), most)), len(rows)


def _is_copy(cell: Any, value: str | None) -> bool:
    """Whether a table's cell says what a usual key does. A null cell is read as an empty string."""
    return value == ("" if cell is None else str(cell))


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        row["id"],
        shorten(row["hypothesis"], _SHOWN_CHARACTERS),
        "failed" if row.get("failed") else number(row["confidence"]),
        row.get("predicted_class") or number(row["predicted"]),
        row.get("gold_class") or number(row["gold"]),
    ]


def _unique(names: Iterable[str]) -> list[str]:
    """Column names, with a number added to any that is already taken."""
    taken: dict[str, None] = {}
    last_number: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            last_number[name] = last_number.get(name, 1) + 1
            unique = f"{name}_{last_number[name]}"
        taken[unique] = None
    return list(taken)
