"""Raw scores, as users hold them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from rteframe._data.pairs import Features
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.report import SCREEN_ROWS, Report, screen_note

_COLUMNS_ACROSS = 5


class Scores(Report):
    """`values` has a row for each of `ids`, and a column for each of `columns`."""

    def __init__(self, ids: Sequence[str], features: Features) -> None:
        self.ids = ids
        self.columns: Sequence[str] = features.columns
        self.values = features[:]

    def _json(self) -> Iterator[dict[str, Any]]:
        for pair_id, row in zip(self.ids, self.values, strict=True):
            yield {"id": pair_id, "scores": dict(zip(self.columns, row.tolist(), strict=True))}

    def _records(self) -> Iterator[dict[str, Any]]:
        return ({"id": row["id"], **row["scores"]} for row in self._json())

    def _blocks(self) -> Sequence[Block]:
        rows = []
        for row in islice(self._json(), SCREEN_ROWS):
            rows.append([row["id"], *(f"{score:.4f}" for score in row["scores"].values())])
        if len(rows) > 1 and len(self.columns) <= _COLUMNS_ACROSS:
            return [Sheet("", ["id", *self.columns], rows, notes=screen_note(len(self.ids), "pairs"))]
        # Many columns fit a screen only down the page, and then for few pairs.
        header, *turned = zip(["pair", *self.columns], *rows[:_COLUMNS_ACROSS], strict=True)
        notes = screen_note(len(self.ids), "pairs", _COLUMNS_ACROSS)
        return [Sheet("", header if len(rows) > 1 else ["scorer", "score"], turned, notes=notes)]
