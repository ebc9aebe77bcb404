"""What a public board leaves out, so that no test label can be read off it by someone who knows a run's answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from rteframe._analysis.quoting import QuoteFinder
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rounding import rounded
from rteframe._base.arrays import Ints, members, sum_by
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.classes import ENTAILMENT
from rteframe._data.side import Side
from rteframe._metrics.slices import CROSS, Slicing

_FEWEST_PAIRS = 20
_FEWEST_OF_A_CLASS = 5
_RULE = f"{_FEWEST_PAIRS} pairs, of which {_FEWEST_OF_A_CLASS} are entailed and {_FEWEST_OF_A_CLASS} are not"
# Keys are listed, so that a new one stays out until it is known to be harmless.
_PUBLIC_KEYS = {
    *("id", "name", "table", "task", "protocol", "classes", "train", "test", "created", "seed", "published", "source"),
    *("metrics", "groups", "slices", "confusion", "seeds", "mean", "rank", "metric", "interval", "units", "reference"),
    *("p_value", "significant", "seconds", "usage", "failed", "failed_in_training", "unbeaten", "warnings"),
    "folded",
}


class _Size(NamedTuple):
    entailed: int
    others: int

    @property
    def pairs(self) -> int:
        return self.entailed + self.others

    @property
    def hides_labels(self) -> bool:
        """Whether a figure on so many pairs leaves each one's label open."""
        return min(self.entailed, self.others) >= _FEWEST_OF_A_CLASS and self.pairs >= _FEWEST_PAIRS


def made_public(ranking: Ranking) -> Ranking:
    """The table with only the groups or slices that are safe to show.

    It is cut in one way only, since a group and a slice could differ by a single pair.
    """
    side = ranking.side
    if not _Size(side.positive, side.negative).hides_labels:
        raise InputError(
            f"figures on {ranking.title} would give its labels away: --public needs {_RULE}. "
            "Choose the other tables with --data."
        )
    slicing = ranking.slicing
    if slicing and slicing.name != "group":
        return evolve(ranking, groups=[], slicing=_public_slicing(side, slicing))
    groups = _public_groups(ranking)
    if slicing:
        slicing = evolve(slicing, positions={name: own for name, own in slicing.positions.items() if name in groups})
    return evolve(ranking, groups=groups, slicing=slicing, notes=_note(len(ranking.groups) - len(groups), "group"))


def public_entry(entry: Mapping[str, Any], groups: Sequence[str]) -> dict[str, Any]:
    """A run's entry in JSON, with figures only. `groups` are those that may be shown."""
    kept = {key: rounded(value) for key, value in entry.items() if key in _PUBLIC_KEYS}
    # A count of tokens is no fraction, and stays whole.
    kept["usage"] |= {name: amount for name, amount in entry["usage"].items() if float(amount).is_integer()}
    for side in ("train", "test"):
        if entry[side]:
            kept[side] = {"name": entry[side]["name"], "pairs": entry[side]["pairs"]}
    kept["groups"] = {name: kept["groups"][name] for name in groups}
    return kept


def _public_slicing(side: Side, slicing: Slicing) -> Slicing:
    if sum(map(len, slicing.positions.values())) > side.positive + side.negative:
        return evolve(slicing, positions={}, notes=["A public leaderboard leaves out slices that overlap."])
    sizes = {}
    for name, positions in slicing.positions.items():
        entailed = int(np.sum(side.gold_class_at(positions) == ENTAILMENT))
        sizes[name] = _Size(entailed, len(positions) - entailed)
    shown = _safe_parts(side, sizes, slicing.positions)
    notes = [*slicing.notes, *_note(len(sizes) - len(shown), "slice")]
    return evolve(slicing, positions={name: slicing.positions[name] for name in shown}, notes=notes)


def _public_groups(ranking: Ranking) -> list[str]:
    if not ranking.groups:
        return []
    side = ranking.side
    counts = sum_by(side.layout.hypotheses.group, ranking.reference.run.on(side).counts).tolist()
    sizes = {}
    for name, (true_positives, false_positives, false_negatives, true_negatives) in zip(
        side.groups, counts, strict=True
    ):
        sizes[name] = _Size(true_positives + false_negatives, false_positives + true_negatives)
    return _safe_parts(side, {name: sizes[name] for name in ranking.groups}, _some_of_each_group(side))


def _some_of_each_group(side: Side) -> dict[str, Ints]:
    """The positions of some pairs of each group. In search there are too many to list, so they are the entailed."""
    positions = side.gold.positive if side.task == "search" else side.labelled_positions()
    rows = members(side.layout.groups_at(positions), len(side.groups))
    return {name: positions[own] for name, own in zip(side.groups, rows, strict=True)}


def _safe_parts(side: Side, sizes: Mapping[str, _Size], positions: Mapping[str, Ints]) -> list[str]:
    """The names of those groups or slices whose figures may be shown."""
    finder = QuoteFinder(side)

    def is_quote(name: str) -> bool:
        return any(finder.quotes(value, positions[name]) for value in name.split(CROSS))

    shown = [name for name, size in sizes.items() if size.hides_labels and not is_quote(name)]
    # The whole less what is shown gives the figure of the rest. If the rest is too small, the smallest part joins it.
    rest = _Size(
        side.positive - sum(sizes[name].entailed for name in shown),
        side.negative - sum(sizes[name].others for name in shown),
    )
    if rest.pairs and not rest.hides_labels:
        shown.remove(min(reversed(shown), key=lambda name: sizes[name].pairs))
    return shown


def _note(left_out: int, noun: str) -> list[str]:
    if not left_out:
        return []
    return [
        f"{counted(left_out, noun)} left out. A public leaderboard shows a {noun} only if it has {_RULE}, "
        "and so has the rest. Its name must not quote a test sentence."
    ]
