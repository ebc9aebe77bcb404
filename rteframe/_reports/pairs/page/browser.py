"""The page that lists pairs beside the view of one, whatever chose them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rteframe._reports.blocks import Block
from rteframe._reports.formats.html import render_template
from rteframe._reports.pairs.page.columns import Breakdown

# The rest are folded away.
_FILTERS_IN_VIEW = 3


def browser_page(
    title: str,
    data: Mapping[str, Any],
    *,
    notice: str,
    lead: Sequence[str],
    notes: Sequence[str],
    blocks: Sequence[Block],
    orders: Mapping[str, str],
    left_out: str,
    breakdowns: Sequence[Breakdown] = (),
) -> str:
    """`data` is for the script. `orders` has the names of those in `pair_list.js` that suit, the usual one first."""
    pairs = data["pairs"]
    has_claims = any("claims" in reading for pair in pairs for reading in pair["readings"])
    orders = {**orders, "longest": "longest first"}
    if has_claims:
        orders["claims"] = "most failing claims"
    return render_template(
        "pairs.html",
        title=title,
        data=data,
        notice=notice,
        lead=lead,
        notes=notes,
        blocks=blocks,
        orders=orders,
        left_out=left_out,
        breakdowns=breakdowns,
        has_claims=has_claims,
        verdicts=dict(Counter(pair["verdict"] for pair in pairs).most_common()),
        filters_in_view=_FILTERS_IN_VIEW,
    )
