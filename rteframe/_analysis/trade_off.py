"""A table's figures against their time or cost, and the systems that nothing beats on both: the Pareto front."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rteframe._analysis.suite import Entrant, Mean
from rteframe._metrics.measure import BoundMetric
from rteframe._store.record import Record


def time_of(record: Record) -> float | None:
    return None if record.from_cache and not record.cache_is_timed else record.seconds


def cost_of(record: Record) -> float | None:
    """A system that reports no usage is free. Usage without prices, and imported predictions, have no known cost."""
    return record.usage.get("cost", None if record.usage or record.seconds is None else 0.0)


EXPENSES: dict[str, Callable[[Record], float | None]] = {"time": time_of, "cost": cost_of}
# Lower expenses count as this. The first system of a sweep pays for imports and normalising that the rest share.
NEGLIGIBLE = {"time": 2, "cost": 0}


class Point(NamedTuple):
    entrant: Entrant
    value: float | None
    expense: float | None
    # None where either is unknown.
    unbeaten: bool | None


def mean_of(entrant: Entrant, fact: Callable[[Record], float | None]) -> float | None:
    return Mean.of(fact(standing.run.record) for standing in entrant.standings).value


def trade_off(entrants: Sequence[Entrant], measure: BoundMetric, expense: str) -> list[Point]:
    """One is beaten by another that is as good on both counts and better on one. Significance plays no part."""
    points = [Point(each, each.mean(measure).value, mean_of(each, EXPENSES[expense]), None) for each in entrants]
    # Lower is better in both.
    known = {
        place: (-measure.sign * value, max(spent, NEGLIGIBLE[expense]))
        for place, (_, value, spent, _) in enumerate(points)
        if value is not None and spent is not None
    }
    for place, own in known.items():
        beaten = any(other != own and other[0] <= own[0] and other[1] <= own[1] for other in known.values())
        points[place] = points[place]._replace(unbeaten=not beaten)
    return points
