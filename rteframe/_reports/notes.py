"""Sentences that several reports put under their tables."""

from collections.abc import Iterable

from rteframe._data.layout import Task
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Aside
from rteframe._store.record import Record

JSON_HAS_ALL = Aside("--format json has all.")
_SLICES_ON_SCREEN = 30


def names_by_id(records: Iterable[Record]) -> dict[str, str]:
    """A sheet's `runs`."""
    return {record.id: record.name for record in records}


def test_words(metric: BoundMetric, task: Task, units: str) -> str:
    """The name of the metric's test, and what it resamples, as in `paired permutation test over 80 texts`."""
    name = metric.test_name(task)
    if name.startswith("exact") and units.endswith("pairs"):
        name = "exact McNemar test"
    return f"{name} over {units}"


def slices_on_screen(slicing: Slicing, metric: BoundMetric) -> tuple[list[str], list[str]]:
    """The slices that a table has room for, and the notes on them."""
    sizes = {value: len(positions) for value, positions in slicing.positions.items()}
    largest = set(sorted(sizes, key=lambda value: -sizes[value])[:_SLICES_ON_SCREEN])
    notes = list(slicing.notes)
    if len(sizes) > len(largest):
        notes += [f"These are the {len(largest)} largest of {len(sizes):,} slices.", JSON_HAS_ALL]
    needs_both_labels = metric.key not in ("accuracy", "recall") and not metric.reads_confidences
    if needs_both_labels and largest & slicing.uniform:
        notes.append(f"In a slice with only one label, {metric.name} follows partly from that.")
        notes.append(Aside("See --metric accuracy."))
    return [value for value in sizes if value in largest], notes
