"""The pairs that some run of a table gets wrong, packed for the page's script to search.

Each string is held once, and a run adds only a few numbers for each of its errors. Every run is known on every pair
that is held, so any two can be compared.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rteframe._analysis.mistakes import Mistakes, shared_errors
from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.messages import printable
from rteframe._data.decisions import Finding
from rteframe._data.side import Side
from rteframe._metrics.slices import Slicing

# About how many characters each takes in the page, apart from its strings.
_PAIR_SIZE = 30
_ERROR_SIZE = 18
_QUOTE_SIZE = 25
_PAIRS_AT_ONCE = 10_000


class _Strings:
    """Numbers each distinct string."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def number(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))


def pack(side: Side, runs: Sequence[Mistakes], slicings: Sequence[Slicing], room: int) -> dict[str, Any]:
    """About `room` characters of errors. A pair is known by its row in `pairs`, a string by its place in `strings`."""
    layout = side.layout
    held = _positions_that_fit(side, runs, room)
    strings = _Strings()
    texts, hypotheses = layout.strings(held)
    pairs = {
        "id": [strings.number(each) for each in layout.pair_ids(held)],
        "text": [strings.number(each) for each in texts],
        "hypothesis": [strings.number(each) for each in hypotheses],
        "gold": side.gold_class_at(held).tolist(),
        "group": layout.groups_at(held).tolist(),
    }
    errors = [_packed_run(run, held, strings) for run in runs]
    is_cut = any(len(run["rows"]) < run["total"] for run in errors)
    return {
        "pairs": pairs,
        "groups": [printable(group) for group in side.groups],
        "slices": [_rows_of_each_slice(slicing, held) for slicing in slicings],
        "errors": errors,
        # The script counts the errors that two runs share, unless the page lacks some.
        "shared": shared_errors(runs) if is_cut else None,
        "strings": [printable(text) for text in strings.numbers],
    }


def _rows_of_each_slice(slicing: Slicing, held: Ints) -> list[list[int]]:
    return [find_sorted(held, positions)[0].tolist() for positions in slicing.positions.values()]


def _packed_run(run: Mistakes, held: Ints, strings: _Strings) -> dict[str, Any]:
    rows, kept = find_sorted(held, run.positions)
    claims = {}
    for row, position in zip(rows.tolist(), held[rows].tolist(), strict=True):
        if position in run.findings:
            claims[row] = [_packed_finding(finding, strings) for finding in run.findings[position]]
    return {
        "total": len(run.positions),
        "rows": rows.tolist(),
        "said": run.said[kept].tolist(),
        "confidences": [_rounded(confidence) for confidence in run.confidences[kept].tolist()],
        "claims": claims,
    }


def _packed_finding(finding: Finding, strings: _Strings) -> list[Any]:
    claim = strings.number(finding.claim)
    evidence = [[document, strings.number(words)] for document, words, *_ in finding.evidence]
    return [claim, finding.verdict, _rounded(finding.confidence), evidence]


def _rounded(confidence: float) -> float | None:
    return float(f"{confidence:.4g}") if np.isfinite(confidence) else None


def _positions_that_fit(side: Side, runs: Sequence[Mistakes], room: int) -> Ints:
    """The positions of as many pairs as fit in about `room` characters, sorted."""
    with_findings = [run for run in runs if run.findings]
    held = []
    seen: set[str] = set()
    for position, strings, errors in _wrong_pairs(side, runs):
        quotes = _quotes_at(position, with_findings)
        new = {*strings, *quotes} - seen
        seen |= new
        room -= _PAIR_SIZE + _ERROR_SIZE * errors + _QUOTE_SIZE * len(quotes) + sum(map(len, new))
        if room < 0:
            break
        held.append(position)
    return np.sort(np.array(held, dtype=np.int64))


def _quotes_at(position: int, runs: Sequence[Mistakes]) -> list[str]:
    """The claims that the runs found in a pair, and their evidence."""
    quotes = []
    for run in runs:
        for finding in run.findings.get(position, ()):
            quotes.append(finding.claim)
            quotes += [words for _, words, *_ in finding.evidence]
    return quotes


def _wrong_pairs(side: Side, runs: Sequence[Mistakes]) -> Iterator[tuple[int, Sequence[str], int]]:
    """Each pair that some run gets wrong: its position, its strings, and how many runs do. The runs take turns."""
    turns = np.concatenate([np.arange(len(run.positions)) for run in runs])
    in_turn = np.concatenate([run.positions for run in runs])[np.argsort(turns, kind="stable")]
    positions, first_turns, errors = np.unique(in_turn, return_index=True, return_counts=True)
    order = np.argsort(first_turns)
    for start in range(0, len(order), _PAIRS_AT_ONCE):
        block = order[start : start + _PAIRS_AT_ONCE]
        strings = zip(side.layout.pair_ids(positions[block]), *side.layout.strings(positions[block]), strict=True)
        yield from zip(positions[block].tolist(), strings, errors[block].tolist(), strict=True)
