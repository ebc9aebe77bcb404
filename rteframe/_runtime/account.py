"""What a piece of work cost, and what went wrong in it."""

from __future__ import annotations

import math
from collections import Counter

from attrs import define, field

# Sums of shares of a batch's usage are whole numbers but for float noise.
_USAGE_DECIMALS = 9


@define
class Account:
    """The account of a run, of a fold, or of one result that several runs share."""

    # The seconds that reused results and cached scores took when they were made. The clock gives the rest.
    reused_seconds: float = 0.0
    # What scorers reported, such as calls and tokens, and the cost of that.
    usage: Counter[str] = field(factory=Counter)
    # How many scores came from the score cache, and how many reused scores have no recorded time.
    cached_scores: int = 0
    untimed_scores: int = 0
    # By id, as several scorers, folds or claims may fail on one pair.
    failed_pairs: set[str] = field(factory=set)
    warnings: list[str] = field(factory=list)

    def add(self, other: Account) -> None:
        """Include the account of a part of the work. Warnings are left out, as they arrive through `warn`."""
        self.reused_seconds += other.reused_seconds
        self.usage.update(other.usage)
        self.cached_scores += other.cached_scores
        self.untimed_scores += other.untimed_scores
        self.failed_pairs |= other.failed_pairs

    def usage_totals(self) -> dict[str, float]:
        """The usage as a run stores it. A total with an unknown part, which is NaN, is left out."""
        totals: dict[str, float] = {}
        for name, amount in self.usage.items():
            if not math.isfinite(amount):
                continue
            total = round(amount, _USAGE_DECIMALS)
            is_count = name != "cost" and total == int(total)
            totals[name] = int(total) if is_count else total
        return totals


@define
class Charges:
    """What a run has been charged for or warned of already, so that neither happens twice. Its folds share one."""

    results: set[object] = field(factory=set)
    score_keys: set[bytes] = field(factory=set)
    warned_of_failure: bool = False
