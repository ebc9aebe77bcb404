"""What a public board leaves out, so that no test label can be read off it by someone who knows a run's answers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._analysis.quoting import QuoteFinder
from rteframe._analysis.ranking import Ranking
from rteframe._base.arrays import Ints, members, sum_by
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.side import Side
from rteframe._metrics.answers import labelled_positions
from rteframe._metrics.slices import CROSS, Slicing
from rteframe._reports.blocks import rounded

_FEWEST_PAIRS, _FEWEST_OF_A_CLASS = 20, 5
_RULE = f"{_FEWEST_PAIRS} pairs, of which {_FEWEST_OF_A_CLASS} are entailed and {_FEWEST_OF_A_CLASS} are not"
# Keys are listed, so that a new one stays out until it is known to be harmless.
_KEYS = {
    *("id", "name", "table", "task", "protocol", "classes", "train", "test", "created", "seed", "published", "source"),
    *("metrics", "groups", "slices", "confusion", "seeds", "mean", "rank", "metric", "interval", "units", "reference"),
    *("p_value", "significant", "seconds", "usage", "failed", "failed_in_training", "unbeaten", "warnings"),
}


def _hides_labels(entailed: int, others: int) -> bool:
    return min(entailed, others) >= _FEWEST_OF_A_CLASS and entailed + others >= _FEWEST_PAIRS


def _safe(side: Side, sizes: Mapping[str, tuple[int, int]], positions: Mapping[str, Ints]) -> list[str]:
    """Of some parts of a side, each with its numbers of entailed and other pairs, those whose figures may be shown."""
    finder = QuoteFinder(side)

    def is_quote(name: str) -> bool:
        return any(finder.quotes(value, positions[name]) for value in name.split(CROSS))

    shown = [name for name, size in sizes.items() if _hides_labels(*size) and not is_quote(name)]
    shown.sort(key=lambda name: -sum(sizes[name]))
    # The whole less what is shown gives the figure of the rest.
    rest = side.positive - sum(sizes[name][0] for name in shown), side.negative - sum(sizes[name][1] for name in shown)
    if any(rest) and not _hides_labels(*rest):
        shown.pop()
    return [name for name in sizes if name in shown]


def _note(left_out: int, noun: str) -> list[str]:
    why = f"A public board shows a {noun} only if it has {_RULE}, and so has the rest."
    why += " Its name must not quote a test sentence."
    return [f"{counted(left_out, noun)} left out. {why}"] if left_out else []


def _public_slicing(side: Side, slicing: Slicing) -> Slicing:
    if sum(map(len, slicing.positions.values())) > side.positive + side.negative:
        return evolve(slicing, positions={}, notes=["A public board leaves out slices that overlap."])
    entailed = {name: int(np.sum(side.gold.at(own))) for name, own in slicing.positions.items()}
    sizes = {name: (entailed[name], len(own) - entailed[name]) for name, own in slicing.positions.items()}
    shown = _safe(side, sizes, slicing.positions)
    notes = [*slicing.notes, *_note(len(entailed) - len(shown), "slice")]
    return evolve(slicing, positions={name: slicing.positions[name] for name in shown}, notes=notes)


def _some_of_each_group(side: Side) -> dict[str, Ints]:
    """The positions of some pairs of each group. In search there are too many to list, so they are the entailed."""
    positions = side.gold.positive if side.task == "search" else labelled_positions(side)
    rows = members(side.layout.groups_at(positions), len(side.groups))
    return {name: positions[own] for name, own in zip(side.groups, rows, strict=True)}


def made_public(ranking: Ranking, slicing: Slicing | None) -> tuple[Ranking, Slicing | None]:
    """A table is cut in one way only, since a group and a slice could differ by a single pair."""
    side = ranking.side
    if not _hides_labels(side.positive, side.negative):
        raise InputError(
            f"figures on {ranking.title} would give its labels away: --public needs {_RULE}. "
            "Choose the other tables with --data."
        )
    if slicing and slicing.name != "group":
        return evolve(ranking, public=True, groups=[]), _public_slicing(side, slicing)
    counts = sum_by(side.layout.hypotheses.group, ranking.reference.on(side).counts).tolist()
    sizes = {name: (own[0] + own[2], own[1] + own[3]) for name, own in zip(side.groups, counts, strict=True)}
    shown = (
        _safe(side, {name: sizes[name] for name in ranking.groups}, _some_of_each_group(side)) if ranking.groups else []
    )
    if slicing:
        slicing = evolve(slicing, positions={name: own for name, own in slicing.positions.items() if name in shown})
    return evolve(ranking, public=True, groups=shown, notes=_note(len(ranking.groups) - len(shown), "group")), slicing


def public_row(row: Mapping[str, Any], ranking: Ranking) -> dict[str, Any]:
    """A run's entry in JSON, with figures only."""
    kept: dict[str, Any] = {key: rounded(value) for key, value in row.items() if key in _KEYS}
    # A count of tokens is no fraction, and stays whole.
    kept["usage"] |= {name: amount for name, amount in row["usage"].items() if float(amount).is_integer()}
    sides = {side: row[side] and {key: row[side][key] for key in ("name", "pairs")} for side in ("train", "test")}
    return kept | sides | {"groups": {name: kept["groups"][name] for name in ranking.groups}}
