"""The page of `compare`: the pairs that one of two runs gets right, and the other wrong."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rteframe._analysis.comparison import PairedRuns
from rteframe._base.arrays import Ints
from rteframe._base.messages import counted
from rteframe._data.aligning import Alignment, Content
from rteframe._data.side import Side
from rteframe._reports.blocks import Sheet
from rteframe._reports.pairs.page import packing
from rteframe._reports.pairs.page.browser import browser_page
from rteframe._reports.pairs.page.columns import filters_of, page_columns
from rteframe._reports.pairs.page.packing import PagePairs
from rteframe._store.result import Result


def differences_page(
    title: str, paired: PairedRuns, runs: Sequence[Result], headline: str, test: str, table: Sheet
) -> str:
    """`headline` says which run is better, and `test` what shows that."""
    side = paired.side
    runs = [run.original for run in runs]
    # The two kinds take turns, so that a full page has both.
    turns = np.concatenate([np.arange(len(paired.broken)), np.arange(len(paired.fixed))])
    differing = np.concatenate([paired.broken, paired.fixed])[np.argsort(turns, kind="stable")]
    positions = differing[: packing.MOST_PAIRS]
    owner = next(run for run in runs if run.decisions.side.digest == side.digest)
    columns = page_columns(side, np.sort(positions), owner.columns())
    fixed = set(paired.fixed.tolist())

    # Each run is read on its own side, as its claims and documents are known only there.
    first, second = (packing.read_pairs(run.decisions, _positions_in(run, side, positions)) for run in runs)
    pairs = first if owner is runs[0] else second
    for pair, before, after in zip(pairs, first, second, strict=True):
        pair["readings"] = [*before["readings"], *after["readings"]]
        pair["verdict"] = "fixed by B" if pair["position"] in fixed else "broken by B"
        pair["columns"] = columns.at(pair["position"])
    held = PagePairs()
    held.add(pairs)

    words = packing.words_for(*(run.decisions for run in runs))
    left_out = ""
    if len(held.pairs) < len(differing):
        left_out = (
            f"This page leaves out {len(differing) - len(held.pairs):,} of the {counted(len(differing), 'pair')} that "
            f"were fixed or broken. {packing.LIMITS} --format json has the ids of all."
        )
    return browser_page(
        title,
        held.to_json() | {"words": words, "systems": ["A", "B"], "filters": filters_of([columns])},
        notice="This page holds test sentences and their labels.",
        lead=[headline],
        notes=[test],
        blocks=[table],
        orders={"file": "as in the data"},
        left_out=left_out,
    )


def _positions_in(run: Result, side: Side, positions: Ints) -> Ints:
    """Where a run has the pairs that `side` has at `positions`. Its own file may have had another order."""
    own = run.decisions.side
    return positions if own.digest == side.digest else Alignment(Content(side), Content(own)).positions[positions]
