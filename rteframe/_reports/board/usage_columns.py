"""What stands beside a figure: the pairs that failed, and the tokens and money that it took."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from rteframe._analysis.suite import Entrant
from rteframe._analysis.trade_off import cost_of, mean_of
from rteframe._base.messages import listing
from rteframe._reports.blocks import money, number
from rteframe._reports.runs.run_tables import FAILED
from rteframe._store.record import Record

_TOKENS = ("input_tokens", "output_tokens")


def _tokens(record: Record) -> float | None:
    counts = [record.usage[name] for name in _TOKENS if name in record.usage]
    return sum(counts) if counts else None


def usage_columns(shown: Sequence[Entrant], with_cost: bool) -> dict[str, list[str]]:
    """By heading, those that some run has."""
    tokens, costs = (list(map(partial(mean_of, fact=fact), shown)) for fact in (_tokens, cost_of))
    columns = {"tokens": [number(each and round(each)) for each in tokens]} if any(tokens) else {}
    return columns | ({"cost": list(map(money, costs))} if with_cost or any(costs) else {})


def failed_cells(shown: Iterable[Entrant | None]) -> list[str]:
    """Each entrant's count; or nothing, where no pair failed."""
    counts = [each.failed if each else None for each in shown]
    return list(map(number, counts)) if any(counts) else []


def failure_notes(shown: Sequence[Entrant]) -> list[str]:
    notes = []
    if any(each.failed for each in shown):
        summed = " They are summed over seeds." * any(len(each.standings) > 1 for each in shown)
        notes.append(FAILED + summed)
    if names := {each.name: None for each in shown if mean_of(each, lambda record: record.failed_in_training)}:
        notes.append(f"Some training pairs could not be scored by {listing(names)}.")
    return notes
