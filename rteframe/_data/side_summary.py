"""What a run or a saved system remembers of a side: its name, its counts and its hash, but no sentence."""

from __future__ import annotations

from typing import Any

from attrs import asdict, frozen

from rteframe._data.side import Side


@frozen(kw_only=True)
class SideSummary:
    name: str
    # The labelled pairs, and those of them that are entailed.
    pairs: int
    positive: int
    # None unless the side has three classes.
    contradiction: int | None = None
    unlabelled: int
    hash: str
    # For a sample of a training side, the hash of the whole.
    sampled_from: str | None = None

    @classmethod
    def of(cls, side: Side) -> SideSummary:
        contradictions = side.gold.contradiction if side.classes == 3 else None
        return cls(
            name=side.name,
            pairs=side.positive + side.negative,
            positive=side.positive,
            contradiction=None if contradictions is None else len(contradictions),
            unlabelled=side.unlabelled,
            hash=side.digest,
            sampled_from=side.sampled_from,
        )

    def to_json(self) -> dict[str, Any]:
        """The fields that apply. `SideSummary(**fields)` reads them back."""
        return {name: value for name, value in asdict(self).items() if value is not None}
