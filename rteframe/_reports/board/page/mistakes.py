"""The pairs that some run of a table gets wrong, packed for the page to search.

Each string is held once, and a run adds only a few numbers for each of its errors. Every run is known on every pair
that is held, so any two can be compared.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Floats, Ints, find_sorted, members
from rteframe._base.messages import printable
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.side import Side
from rteframe._metrics.answers import YES, Answers, gold_classes, labelled_positions
from rteframe._metrics.slices import Slicing

# About how many characters each takes in the page, apart from its strings.
_PAIR, _ERROR, _EVIDENCE = 30, 18, 25
_BLOCK = 10_000


class Mistakes(NamedTuple):
    """A run's errors, the kinds taking turns, and in each kind the most confident first."""

    positions: Ints
    said: Ints
    # Not finite where the pair was not scored, or the run has only decisions.
    confidences: Floats
    findings: Findings

    @classmethod
    def of(cls, decisions: Decisions, found: Findings | None) -> Mistakes:
        side = decisions.side
        if side.task == "pairs":
            suspects = labelled_positions(side)
        else:
            suspects = np.union1d(side.gold.positive, decisions.positions[decisions.predicted & (decisions.gold == 0)])
        answers = Answers.at(decisions, suspects)
        is_wrong = answers.gold != answers.predicted
        wrong, turn = answers[is_wrong], np.zeros(is_wrong.sum(), dtype=np.int64)
        said_yes = wrong.predicted == YES
        doubt = np.where(said_yes, -wrong.confidence, wrong.confidence)
        for kind in members(said_yes + 2 * (wrong.gold == YES), 3):
            turn[kind[np.argsort(doubt[kind], kind="stable")]] = np.arange(len(kind))
        order = np.argsort(turn, kind="stable")
        positions = suspects[is_wrong][order]
        confidences = wrong.confidence[order] if decisions.ranked else np.full(len(order), np.nan)
        findings = {at: found[at] for at in positions.tolist() if at in found} if found else {}
        return cls(positions, wrong.predicted[order], confidences, findings)


def _in_turn(side: Side, runs: Sequence[Mistakes]) -> Iterator[tuple[int, Sequence[str], int]]:
    """Each pair that is wrong somewhere, as its position, its strings and its number of errors. The runs take turns."""
    turns = np.concatenate([np.arange(len(run.positions)) for run in runs])
    every = np.concatenate([run.positions for run in runs])[np.argsort(turns, kind="stable")]
    positions, first, errors = np.unique(every, return_index=True, return_counts=True)
    for block in np.split(np.argsort(first), range(_BLOCK, len(first), _BLOCK)):
        strings = zip(side.layout.pair_ids(positions[block]), *side.layout.strings(positions[block]), strict=True)
        yield from zip(positions[block].tolist(), strings, errors[block].tolist(), strict=True)


def _fitting(side: Side, runs: Sequence[Mistakes], room: int) -> Ints:
    """The positions of as many pairs as fit in about `room` characters, sorted."""
    with_findings, held, seen = [run.findings for run in runs if run.findings], [], set[str]()
    for position, strings, errors in _in_turn(side, runs):
        claims = [claim for findings in with_findings for claim in findings.get(position, ())]
        quoted = [each for claim in claims for each in (claim.claim, *(words for _, words in claim.evidence))]
        seen |= (new := {*strings, *quoted} - seen)
        room -= _PAIR + _ERROR * errors + _EVIDENCE * len(quoted) + sum(map(len, new))
        if room < 0:
            break
        held.append(position)
    return np.sort(np.array(held, dtype=np.int64))


def _rounded(confidence: float) -> float | None:
    return float(f"{confidence:.4g}") if np.isfinite(confidence) else None


def pack(side: Side, runs: Sequence[Mistakes], slicings: Sequence[Slicing], room: int) -> dict[str, Any]:
    """Pairs are known by their row in `pairs`, and strings by their place in `strings`."""
    layout, held = side.layout, _fitting(side, runs, room)
    place: dict[str, int] = defaultdict(count().__next__)

    def packed(run: Mistakes) -> dict[str, Any]:
        rows, kept = find_sorted(held, run.positions)
        claims = {
            row: [
                [place[each.claim], each.verdict, _rounded(each.confidence), [[n, place[s]] for n, s in each.evidence]]
                for each in run.findings[position]
            ]
            for row, position in zip(rows.tolist(), held[rows].tolist(), strict=True)
            if position in run.findings
        }
        return {
            "total": len(run.positions),
            "rows": rows.tolist(),
            "said": run.said[kept].tolist(),
            "confidences": list(map(_rounded, run.confidences[kept].tolist())),
            "claims": claims,
        }

    strings = dict(zip(("id", "text", "hypothesis"), (layout.pair_ids(held), *layout.strings(held)), strict=True))
    pairs = {name: [place[each] for each in column] for name, column in strings.items()}
    return {
        "pairs": pairs | {"gold": gold_classes(side, held).tolist(), "group": layout.groups_at(held).tolist()},
        "groups": list(map(printable, side.groups)),
        "slices": [[find_sorted(held, each)[0].tolist() for each in own.positions.values()] for own in slicings],
        "errors": list(map(packed, runs)),
        "strings": list(map(printable, place)),
    }
