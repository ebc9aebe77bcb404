"""Each claim with its verdict, and under it the sentences behind it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rteframe._reports.blocks import Block, Cell, Sheet, fraction
from rteframe._reports.marking import Marker

if TYPE_CHECKING:
    from rteframe._reports.predictions import Predictions

_SCREEN_PAIRS, _SCREEN_SENTENCES = 10, 2
_PAGE_PAIRS = 2_000


@frozen
class ClaimSheet(Sheet):
    # What each row is, for a page to style it by: a verdict, or "evidence".
    kinds: Sequence[str] = ()


def claim_sheet(
    title: str, claims: Sequence[Mapping[str, Any]], marker: Marker | None = None, sentences: int | None = None
) -> ClaimSheet:
    """`claims` are as JSON has them. Only so many `sentences` of each one's evidence are shown, if given."""
    rows: list[list[Cell]] = []
    kinds = []
    for claim in claims:
        rows.append([claim["verdict"], fraction(claim["confidence"]), claim["claim"]])
        for each in (shown := claim["evidence"][:sentences]):
            words = marker.mark(each["sentence"], claim["claim"]) if marker else each["sentence"]
            rows.append(["", f"doc {each['document']}", words])
        kinds += [claim["verdict"], *["evidence"] * len(shown)]
    if not rows:
        rows, kinds = [["", "", "There is no claim."]], ["evidence"]
    return ClaimSheet(title, ["", "", ""], rows, prose=(0, 2), kinds=kinds)


def _sheets(rows: Iterable[Mapping[str, Any]], sentences: int | None = None) -> list[Block]:
    def sheet(row: Mapping[str, Any]) -> Block:
        if row["confidence"] is None:
            return f"Pair {row['id']} was not scored, so it counts as a no."
        answer = row.get("predicted_class") or ("yes" if row["predicted"] else "no")
        return claim_sheet(f"Pair {row['id']}: {answer}", row["claims"], sentences=sentences)

    return list(map(sheet, rows))


def claims_on_screen(rows: Predictions) -> list[Block]:
    first, total = list(islice(rows, _SCREEN_PAIRS)), len(rows)
    cut = [f"the first {_SCREEN_PAIRS} pairs"] * (total > _SCREEN_PAIRS)
    if any(len(claim["evidence"]) > _SCREEN_SENTENCES for row in first for claim in row["claims"]):
        cut.append(f"each claim's best {_SCREEN_SENTENCES} sentences")
    note = f"These are {' and '.join(cut)}. For more, use --output FILE.html or FILE.json."
    return _sheets(first, _SCREEN_SENTENCES) + [note] * bool(cut)


def claims_on_page(rows: Predictions) -> list[Block]:
    total = len(rows)
    note = f"These are the first {_PAGE_PAIRS:,} of {total:,} pairs. For all, use --output FILE.json."
    return _sheets(islice(rows, _PAGE_PAIRS)) + [note] * (total > _PAGE_PAIRS)
