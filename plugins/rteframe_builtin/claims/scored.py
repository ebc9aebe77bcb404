"""Giving a pair's claims and its own scores from one pass, by way of `score_from_claims`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rteframe import Claim, Pairs, Skipped


class ScoredClaims(list[Claim | Skipped]):
    """A pair's claims and skipped parts, with the pair's own columns."""

    def __init__(self, items: Iterable[Claim | Skipped], columns: Mapping[str, float]) -> None:
        super().__init__(items)
        self.columns = columns


def with_columns(by_pair: Iterable[Iterable[Claim | Skipped]], columns: Mapping[str, Any]) -> list[ScoredClaims]:
    """`columns` has each column's value for each pair."""
    return [
        ScoredClaims(items, {name: values[row] for name, values in columns.items()})
        for row, items in enumerate(by_pair)
    ]


def columns_of(pairs: Pairs, by_pair: Sequence[ScoredClaims]) -> dict[str, Any]:
    return {name: [scored.columns[name] for scored in by_pair] for name in by_pair[0].columns}
