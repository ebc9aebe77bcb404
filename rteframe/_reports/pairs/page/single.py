"""The page of `explain`: one pair."""

from __future__ import annotations

from collections.abc import Sequence

from rteframe._base.arrays import Ints
from rteframe._data.decisions import Decisions
from rteframe._reports.blocks import Block, Marked
from rteframe._reports.formats.html import render_template
from rteframe._reports.pairs.page import packing
from rteframe._reports.pairs.page.packing import PagePairs


def pair_page(
    title: str, decisions: Decisions, position: Ints, marked: Sequence[Marked], lead: str, blocks: Sequence[Block]
) -> str:
    """`marked` has the hypothesis and then each document, with their shared words marked. It may be empty."""
    (pair,) = packing.read_pairs(decisions, position)
    if marked:
        hypothesis, *documents = map(_places_of_marks, marked)
        pair["readings"][0]["marks"] = {"hypothesis": hypothesis, "documents": documents}
    held = PagePairs()
    held.add([pair])
    return render_template(
        "pair.html",
        title=title,
        data=held.to_json() | {"words": packing.words_for(decisions)},
        notice="This page holds a test pair and its label.",
        lead=[lead],
        notes=[],
        blocks=blocks,
    )


def _places_of_marks(marked: Marked) -> list[tuple[int, int, str]]:
    places: list[tuple[int, int, str]] = []
    start = 0
    for text, role in marked.pieces:
        if role != "plain":
            places.append((start, start + len(text), role))
        start += len(text)
    return places
