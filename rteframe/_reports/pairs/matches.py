"""What a search found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._base.messages import shorten
from rteframe._data.layout import Layout
from rteframe._reports.blocks import Block, Sheet, fraction
from rteframe._reports.pairs.marking import Marker
from rteframe._reports.report import SCREEN_ROWS, Report, screen_note

_SHOWN_CHARACTERS = 600


class Found(NamedTuple):
    """A row for each match: the indexes of its query and its text, and its score."""

    query: Ints
    text: Ints
    score: Floats

    def take(self, rows: Any) -> Found:
        return Found(self.query[rows], self.text[rows], self.score[rows])


class Matches(Report):
    """Iterating gives a dict a match, each query's best first."""

    def __init__(self, layout: Layout, found: Found, marker: Marker | None) -> None:
        """There is no `marker` where no part read terms, as shared words were then no reason for a match."""
        self._layout = layout
        self._found = found
        self._marker = marker

    def __len__(self) -> int:
        return len(self._found.score)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        queries = self._layout.hypotheses
        texts = self._layout.texts
        raws = self._layout.table.raws
        ranks = ranks_of(self._found.query) + 1
        for query, text, score, rank in zip(*(array.tolist() for array in (*self._found, ranks)), strict=True):
            asked = raws[queries.sentence[query]]
            answer = raws[texts.sentence[text]]
            yield {
                "query_id": queries.ids[query],
                "rank": rank,
                "id": texts.ids[text],
                "score": score,
                "query": asked,
                "text": answer,
                "matched": self._marker.shared_words(answer, asked) if self._marker else [],
            }

    def _json(self) -> Iterator[dict[str, Any]]:
        return iter(self)

    def _records(self) -> Iterator[dict[str, Any]]:
        return (match | {"matched": " ".join(match["matched"])} for match in self)

    def _blocks(self) -> Sequence[Block]:
        sheets: dict[str, list[Any]] = {}
        for match in islice(self, SCREEN_ROWS):
            title = match["query"] if len(self._layout.hypotheses) == 1 else f"{match['query_id']}: {match['query']}"
            text = shorten(match["text"], _SHOWN_CHARACTERS)
            marked = self._marker.mark(text, match["query"]) if self._marker else text
            sheets.setdefault(title, []).append([fraction(match["score"]), match["id"], marked])
        blocks = [Sheet(title, ["score", "id", "text"], rows, prose=(1, 2)) for title, rows in sheets.items()]
        if not blocks:
            return ["No text matches."]
        return [*blocks, *screen_note(len(self), "matches")]


def ranks_of(queries: Ints) -> Ints:
    """Each row's place among the rows of its query, which are together and in order."""
    return np.arange(len(queries)) - np.searchsorted(queries, queries)
