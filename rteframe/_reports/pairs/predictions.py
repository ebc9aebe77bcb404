"""A decision and a confidence for each pair of a dataset."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

import numpy as np

from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import shorten
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._data.exchange import TASK_OF_FORMAT, exchange_lines
from rteframe._reports.blocks import Block, Sheet, number
from rteframe._reports.formats.html import render_template
from rteframe._reports.pairs.claims import claims_on_page, claims_on_screen, tally
from rteframe._reports.report import FORMATS, SCREEN_ROWS, Report, screen_note

ADDED_COLUMNS = ("predicted", "confidence")
_QUESTION_COLUMNS = ("question", "user_input", "input", "query")
# The keys whose values come from the table as they are.
_COPIED_KEYS = ("id", "group", "text", "hypothesis")
_BLOCK = 10_000


def _unique(names: Iterable[str]) -> list[str]:
    """Column names, with a number added to any that is already taken."""
    taken: dict[str, None] = {}
    numbered: dict[str, Iterator[str]] = {}
    for name in names:
        offers = numbered.setdefault(name, chain([name], map(f"{name}_".__add__, map(str, count(2)))))
        taken[next(offer for offer in offers if offer not in taken)] = None
    return list(taken)


def class_columns(decisions: Decisions, positions: Ints) -> list[dict[str, str | None]]:
    """What three classes add to the rows of some sorted positions. Two-way gold names only entailment."""
    side = decisions.side
    if decisions.predicted_classes is None:
        return [{}] * len(positions)
    places, scored = find_sorted(decisions.positions, positions)
    predicted = np.full(len(positions), CLASSES.index("neutral"))
    predicted[scored] = decisions.predicted_classes[places]
    two_way = side.gold.contradiction is None
    gold = np.where(side.gold.at(positions) == 1, 0, -1) if two_way else side.gold.classes_at(positions)
    names = (*CLASSES, None)
    return [
        {"predicted_class": names[said], "gold_class": names[true]} for said, true in zip(predicted, gold, strict=True)
    ]


def _failed_column(decisions: Decisions, positions: Ints) -> list[dict[str, bool]]:
    """Rows have it wherever failures were skipped, so that a file's columns do not depend on luck."""
    if decisions.failed_positions is None:
        return [{}] * len(positions)
    return [{"failed": failed} for failed in find_sorted(decisions.failed_positions, positions)[1].tolist()]


def _claims_column(decisions: Decisions, positions: Ints) -> Iterable[dict[str, Any]]:
    if decisions.findings is None:
        return [{}] * len(positions)
    return ({"claims": decisions.claims_at(position)} for position in positions.tolist())


class Predictions(Report):
    """Iterating gives a dict a pair, in the data's order. A pair that a retriever dropped has no confidence."""

    _formats = (*FORMATS, *TASK_OF_FORMAT)

    def __init__(self, decisions: Decisions, name: str, inputs: Sequence[Any] = (), scored_only: bool = False) -> None:
        self._decisions, self._side, self._name = decisions, decisions.side, name
        self._inputs, self._scored_only = inputs, scored_only

    def __len__(self) -> int:
        return len(self._decisions.asked) if self._scored_only else len(self._side)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        decisions = self._decisions
        for start in range(0, len(self), _BLOCK):
            block = np.arange(start, min(start + _BLOCK, len(self)))
            positions = decisions.asked[block] if self._scored_only else block
            places, found = find_sorted(decisions.positions, positions)
            answers = zip(decisions.confidences[places].tolist(), decisions.predicted[places].tolist(), strict=True)
            rows = self._side.pairs_at(positions), found.tolist(), class_columns(decisions, positions)
            more = _failed_column(decisions, positions), _claims_column(decisions, positions)
            for pair, scored, classes, failed, claims in zip(*rows, *more, strict=True):
                confidence, predicted = next(answers) if scored else (None, False)
                yield {
                    "id": pair.id,
                    "group": pair.group,
                    "text": pair.text,
                    "hypothesis": pair.hypothesis,
                    "confidence": confidence if decisions.ranked else None,
                    "predicted": predicted,
                    "gold": pair.label,
                    **classes,
                    **failed,
                    **claims,
                }

    def _json(self) -> Iterator[dict[str, Any]]:
        if len(self) > PAIRS_WITHOUT_RETRIEVER:
            raise InputError(f"there are {len(self):,} pairs. Add --scored-only for those that the retriever kept.")
        if not self._side.source_rows or not len(self):
            return iter(self)
        return self._with_own_columns(*self._table())

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        """The header of the table that the data was, and the rows that are shown."""
        assert self._side.source_rows
        header, rows = self._side.source_rows
        return header, [rows[at] for at in self._decisions.asked.tolist()] if self._scored_only else rows

    def _with_own_columns(self, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[dict[str, Any]]:
        """The usual keys, and then each of the table's columns that is not one of those already."""
        keys = list(next(iter(self)))
        repeated = {place: name for place, name in enumerate(header) if name in _COPIED_KEYS}
        for row, answer in zip(rows, self, strict=True):
            repeated = {place: name for place, name in repeated.items() if str(row[place]) == answer[name]}
        places = [place for place in range(len(header)) if place not in repeated]
        names = _unique([*keys, *(header[place] for place in places)])[len(keys) :]
        for row, answer in zip(rows, self, strict=True):
            yield answer | {name: row[place] for name, place in zip(names, places, strict=True)}

    def _records(self) -> Iterator[dict[str, Any]]:
        """Where the data was a table, its own rows with the answers added."""
        if not self._side.source_rows:
            return self._json()
        header, rows = self._table()
        added = list(ADDED_COLUMNS)
        if self._side.classes == 3:
            added.append("predicted_class")
        if self._decisions.failed_positions is not None:
            added.append("failed")
        if self._decisions.findings is not None:
            added.append("claims")
        names = _unique([*header, *added])
        return (
            dict(zip(names, [*row, *map(answer.get, added)], strict=True))
            for row, answer in zip(rows, self, strict=True)
        )

    def _blocks(self) -> Sequence[Block]:
        rows = [
            [
                pair["id"],
                shorten(pair["hypothesis"], 70),
                "failed" if pair.get("failed") else number(pair["confidence"]),
                *(number(pair.get(f"{key}_class") or pair[key]) for key in ("predicted", "gold")),
            ]
            for pair in islice(self, SCREEN_ROWS)
        ]
        header = ["id", "hypothesis", "confidence", "predicted", "gold"]
        sheet = Sheet(self._title, header, rows, prose=(0, 1), notes=screen_note(len(self), "pairs"))
        if self._decisions.findings is None:
            return [sheet]
        return [sheet, *claims_on_screen(self._with_claims(), self._questions()), tally(self._decisions)]

    @property
    def _title(self) -> str:
        return f"{self._name} on {self._side.name}"

    def _with_claims(self) -> Predictions:
        """In search, most pairs may never have been scored."""
        return Predictions(self._decisions, self._name, (), self._scored_only or self._side.task == "search")

    def _questions(self) -> list[str]:
        """What a RAG log's answers were given to. No part sees it, but a reader needs it."""
        header, rows = self._side.source_rows or ((), ())
        place = next((at for at, name in enumerate(header) if name.lower() in _QUESTION_COLUMNS), None)
        return [] if place is None or len(self._with_claims()) != len(rows) else [str(row[place] or "") for row in rows]

    def _page(self) -> str:
        if self._decisions.findings is None:
            return super()._page()
        blocks = [tally(self._decisions), *claims_on_page(self._with_claims(), self._questions())]
        return render_template("page.html", title=self._title, heading=self._title, blocks=blocks)

    def _pieces(self, format: str) -> Iterator[str]:
        if format in TASK_OF_FORMAT:
            return exchange_lines(format, self._decisions, self._name)
        return super()._pieces(format)
