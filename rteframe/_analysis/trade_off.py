"""What a run cost in time and money, and the systems that nothing beats on both figure and expense."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rteframe._store.record import Record


def time_of(record: Record) -> float | None:
    """Unknown where some scores came from the cache without the time that they first took."""
    return None if record.untimed_scores else record.seconds


def cost_of(record: Record) -> float | None:
    """A system that reports no usage is free. Usage without prices, and imported predictions, have no known cost."""
    if record.usage:
        return record.usage.get("cost")
    return None if record.seconds is None else 0.0


EXPENSES: dict[str, Callable[[Record], float | None]] = {"time": time_of, "cost": cost_of}
# Lower expenses count as this. The first system of a sweep pays for imports and normalising that the rest share.
NEGLIGIBLE = {"time": 2, "cost": 0}


def as_counted(spent: float, expense: str) -> float:
    """An expense as both the mark and the chart take it."""
    return max(spent, NEGLIGIBLE[expense])


def pareto_front(points: Sequence[tuple[float, float] | None]) -> list[bool | None]:
    """For each point, whether no other is as low in both numbers and lower in one. None for an unknown point."""
    known = {point for point in points if point is not None}

    def is_unbeaten(point: tuple[float, float]) -> bool:
        return not any(other != point and other[0] <= point[0] and other[1] <= point[1] for other in known)

    return [None if point is None else is_unbeaten(point) for point in points]
