"""How one run is shown."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._analysis.titles import table_title
from rteframe._base.messages import counted
from rteframe._data.classes import name_confusion
from rteframe._data.decisions import Decisions
from rteframe._metrics.figures import Figures
from rteframe._reports.blocks import Aside, Block, Sheet, duration, fraction, interval, money, number
from rteframe._reports.notes import JSON_HAS_ALL, names_by_id
from rteframe._reports.runs.warnings import FOLDED_ANSWERS, notes_of
from rteframe._store.record import GroupSize, Record
from rteframe._systems.failures import training_notes

THREE_WAY = "Accuracy is three-way; precision, recall, F1 and AP are those of entailment."
FAILED = "Failed pairs could not be scored, and each counts as a no."
_GROUPS_ON_SCREEN = 12
# For each task, the columns of a run's table and their titles. The first holds the names of the rows.
_COLUMNS = {
    "pairs": {
        "name": "group",
        "pairs": "pairs",
        "positive": "positive",
        "accuracy": "accuracy",
        "failed": "failed",
        "baseline": "majority",
        "precision": "precision",
        "recall": "recall",
        "f1": "F1",
        "average_precision": "AP",
    },
    "search": {
        "name": "topic",
        "pairs": "pairs",
        "positive": "positive",
        "f1": "F1",
        "failed": "failed",
        "baseline": "all-yes F1",
        "precision": "precision",
        "recall": "recall",
        "average_precision": "MAP",
    },
}


def run_blocks(record: Record, decisions: Decisions | None) -> Iterator[Block]:
    """`decisions` is None for a run that has since been removed from its store."""
    yield _metrics_sheet(record, failed_by_group(decisions))
    if decisions and record.classes == 3:
        yield evolve(confusion_sheet("", decisions), runs=names_by_id([record]))
    if record.task == "search":
        yield _macro_averages(record.metrics, "topic")
        yield _macro_averages(record.metrics, "hypothesis")
    if record.retriever:
        kept, recall = record.retriever["kept"], record.retriever["recall"]
        yield f"The retriever kept {kept:.2%} of the pairs, with recall {fraction(recall)}."
    lead = "Fitted on all rows, to use afterwards" if record.fold_deciders else "Decider"
    yield from summary_blocks(record.decider, lead)
    if record.precision_interval:
        precision = fraction(record.metrics["precision"])
        yield f"Held-out precision is {precision} (95% interval {interval(record.precision_interval)})."
    yield from training_notes(record.failed_in_training)
    yield from map(Aside, notes_of(record))
    for warning in record.warnings:
        yield f"Warning: {warning}"
    if record.usage:
        yield Aside(usage_sentence(record.usage, record.from_cache))
    yield Aside(_id_and_time(record))


def failed_by_group(decisions: Decisions | None) -> dict[str, int]:
    if decisions is None or decisions.failed_positions is None:
        return {}
    side = decisions.side
    counts = np.bincount(side.layout.groups_at(decisions.failed_positions), minlength=len(side.groups))
    return dict(zip(side.groups, counts.tolist(), strict=True))


def confusion_sheet(title: str, decisions: Decisions) -> Sheet:
    matrix = name_confusion(decisions.confusion)
    rows = [[gold, *map(number, said.values())] for gold, said in matrix.items()]
    return Sheet(title, ["gold", *(f"said {name}" for name in matrix)], rows)


def summary_blocks(summary: Mapping[str, Any], lead: str) -> Iterator[Block]:
    """A decider's summary: plain values in a sentence, and a mapping of mappings as a table."""
    plain = [f"{_words(key)} {number(value)}" for key, value in summary.items() if not isinstance(value, Mapping)]
    if plain:
        yield Aside(f"{lead}: {', '.join(plain)}.")
    for key, value in summary.items():
        if isinstance(value, Mapping) and value:
            yield _summary_sheet(key, value)


def _summary_sheet(key: str, entries: Mapping[str, Any]) -> Sheet:
    """Lists would make a column too wide, so they go under the table."""
    rows = {name: entry if isinstance(entry, Mapping) else {"value": entry} for name, entry in entries.items()}
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    of_lists = [column for column in columns if any(isinstance(row.get(column), list) for row in rows.values())]
    shown = [column for column in columns if column not in of_lists]
    cells = [[name, *(number(row.get(column)) for column in shown)] for name, row in rows.items()]
    notes = [f"{name} {column}: {number(row.get(column))}" for column in of_lists for name, row in rows.items()]
    return Sheet("", [_words(title) for title in [key, *shown]], cells, notes=notes, is_aside=True)


def _metrics_sheet(record: Record, failed: Mapping[str, int]) -> Sheet:
    columns = dict(_COLUMNS[record.task])
    notes = []
    if record.classes == 3:
        notes.append(THREE_WAY)
    if record.folded:
        notes.append(FOLDED_ANSWERS)
    if record.failed:
        notes.append(FAILED)
    else:
        del columns["failed"]

    groups = list(record.groups) if len(record.groups) > 1 else []
    if record.task == "pairs":
        groups.sort()
    shown = groups if len(groups) <= _GROUPS_ON_SCREEN else groups[: _GROUPS_ON_SCREEN - 2]
    rows = [_cells(name, record.group_sizes[name], record.groups[name], failed.get(name)) for name in shown]
    if len(shown) < len(groups):
        rows.append({"name": "…"})
        notes += [f"{len(groups) - len(shown):,} more groups are left out.", JSON_HAS_ALL]
    rows.append(_cells("all", record.size, record.metrics, record.failed))
    return Sheet(
        f"{record.name} on {table_title(record)}",
        list(columns.values()),
        [[row.get(column, "") for column in columns] for row in rows],
        rule_above=len(rows) - 1,
        notes=notes,
        runs=names_by_id([record]),
    )


def _cells(name: str, size: GroupSize, figures: Figures, failed: int | None) -> dict[str, str]:
    return {
        "name": name,
        "pairs": number(size.pairs),
        "positive": number(size.positive),
        "failed": number(failed),
        "baseline": fraction(size.baseline),
        **{key: fraction(value) for key, value in figures.items()},
    }


def _macro_averages(figures: Figures, unit: str) -> str:
    precision, recall, f1 = (fraction(figures[f"macro_{unit}_{key}"]) for key in ("precision", "recall", "f1"))
    return f"Mean by {unit}: precision {precision}, recall {recall}, F1 {f1}."


def usage_sentence(usage: Mapping[str, float], cached_scores: int) -> str:
    amounts = []
    for name, amount in usage.items():
        amounts.append(f"{_words(name)} {money(amount) if name == 'cost' else number(amount)}")
    lead = "Usage, cached scores included" if cached_scores else "Usage"
    return f"{lead}: {', '.join(amounts)}."


def _id_and_time(record: Record) -> str:
    if record.seconds is None:
        return f"Run {record.id}."
    sentence = f"Run {record.id} took {duration(record.seconds)}"
    if record.from_cache:
        sentence += f", with {counted(record.from_cache, 'score')} from the cache"
        if not record.untimed_scores:
            sentence += " at the time that they first took"
    return sentence + "."


def _words(key: str) -> str:
    return key.replace("_", " ")
