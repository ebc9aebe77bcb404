"""How one run is shown."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from rteframe._base.arrays import sum_by
from rteframe._base.messages import counted
from rteframe._data.decisions import Decisions
from rteframe._metrics.answers import confusion
from rteframe._metrics.recorded import without_undefined
from rteframe._metrics.released import MAIN_METRIC, RELEASED, Figures
from rteframe._reports.blocks import Block, Sheet, duration, fraction, interval, money, number
from rteframe._reports.runs.warnings import warnings_of
from rteframe._store.record import Record
from rteframe._systems.failures import training_notes

THREE_WAY = "Accuracy is three-way; precision, recall, F1 and AP are those of entailment."
FAILED = "Failed pairs could not be scored, and each counts as a no."
_GROUPS_ON_SCREEN = 12


def table_title(record: Record, with_seed: bool = True) -> str:
    name: str = record.test["name"]
    if record.classes == 3:
        name += ", three-way"
    if record.unit:
        name += f", in units of {record.unit}"
    folds, _, seed = record.protocol.removeprefix("cv:").partition(",seed=")
    if folds.isdigit():
        return f"{name}, in {folds} folds" + (f" of seed {seed}" if with_seed and seed != "0" else "")
    return f"{name}, leaving one group out" if folds == "group" else name


def failed_by_group(decisions: Decisions | None) -> dict[str, int]:
    if decisions is None or decisions.failed_positions is None:
        return {}
    side = decisions.side
    counts = np.bincount(side.layout.groups_at(decisions.failed_positions), minlength=len(side.groups))
    return dict(zip(side.groups, counts.tolist(), strict=True))


def _metrics_sheet(
    record: Record, overall: Figures, of_group: Callable[[str], Figures], failed: Mapping[str, int]
) -> Sheet:
    task = record.task
    main = MAIN_METRIC[task]
    others = ["precision", "recall", *(["f1"] if task == "pairs" else []), "average_precision"]

    def row(name: str, sizes: Mapping[str, Any], metrics: Figures, count: int | None) -> list[str]:
        figure = [fraction(metrics[main]), *[number(count)] * bool(record.failed)]
        figures = [sizes["baseline"], *(metrics[metric] for metric in others)]
        return [name, number(sizes["pairs"]), number(sizes["positive"]), *figure, *map(fraction, figures)]

    groups = {name: of_group(name) for name in record.groups} if len(record.groups) > 1 else {}
    rows = [row(name, record.group_sizes[name], metrics, failed.get(name)) for name, metrics in groups.items()]
    notes = [THREE_WAY] * (record.classes == 3) + [FAILED] * bool(record.failed)
    if task == "pairs":
        rows.sort()
    if len(rows) > _GROUPS_ON_SCREEN:
        notes.append(f"{len(rows) - _GROUPS_ON_SCREEN + 2:,} more groups are in --format json.")
        rows[_GROUPS_ON_SCREEN - 2 :] = [["…"] + [""] * (len(rows[0]) - 1)]
    rows.append(row("all", {**record.test, "baseline": record.baseline}, overall, record.failed))
    header = (
        ["group", "pairs", "positive", "accuracy", *["failed"] * bool(record.failed), "majority"]
        if task == "pairs"
        else ["topic", "pairs", "positive", "F1", *["failed"] * bool(record.failed), "all-yes F1"]
    )
    header += [metric if metric in ("precision", "recall") else RELEASED[metric].title(task) for metric in others]
    return Sheet(f"{record.name} on {table_title(record)}", header, rows, rule_above=len(rows) - 1, notes=notes)


def summary_blocks(summary: Mapping[str, Any], lead: str) -> Iterator[Block]:
    """A decider's summary: plain values in a sentence, and a mapping of mappings as a table."""
    plain = {key: value for key, value in summary.items() if not isinstance(value, Mapping)}
    if plain:
        yield (
            f"{lead}: " + ", ".join(f"{key.replace('_', ' ')} {number(value)}" for key, value in plain.items()) + "."
        )
    for key, value in summary.items():
        if not isinstance(value, Mapping) or not value:
            continue
        rows = {name: row if isinstance(row, Mapping) else {"value": row} for name, row in value.items()}
        keys = list(dict.fromkeys(column for row in rows.values() for column in row))
        lists = [column for column in keys if any(isinstance(row.get(column), list) for row in rows.values())]
        shown = [column for column in keys if column not in lists]
        yield Sheet(
            "",
            [title.replace("_", " ") for title in [key, *shown]],
            [[name, *(number(row.get(column)) for column in shown)] for name, row in rows.items()],
            notes=[f"{name} {column}: {number(row.get(column))}" for column in lists for name, row in rows.items()],
        )


def confusion_sheet(title: str, decisions: Decisions) -> Sheet:
    matrix = confusion(decisions)
    rows = [[gold, *map(number, said.values())] for gold, said in matrix.items()]
    return Sheet(title, ["gold", *(f"said {name}" for name in matrix)], rows)


def run_blocks(record: Record, decisions: Decisions | None) -> Iterator[Block]:
    metrics, counts = record.metrics, {}
    if decisions:
        metrics = without_undefined(metrics, decisions.counts.sum(axis=0))
        side = decisions.side
        counts = dict(zip(side.groups, sum_by(side.layout.hypotheses.group, decisions.counts), strict=True))

    def of_group(name: str) -> Figures:
        return without_undefined(record.groups[name], counts[name]) if counts else record.groups[name]

    yield _metrics_sheet(record, metrics, of_group, failed_by_group(decisions))
    if decisions and record.classes == 3:
        yield confusion_sheet("", decisions)
    if record.task == "search":
        for unit in ("topic", "hypothesis"):
            precision, recall, f1 = (
                fraction(metrics[f"macro_{unit}_{name}"]) for name in ("precision", "recall", "f1")
            )
            yield f"Mean by {unit}: precision {precision}, recall {recall}, F1 {f1}."
    if retriever := record.retriever:
        yield f"The retriever kept {retriever['kept']:.2%} of the pairs, with recall {fraction(retriever['recall'])}."
    lead = "Fitted on all rows, to use afterwards" if record.fold_deciders else "Decider"
    yield from summary_blocks(record.decider, lead)
    if bounds := record.precision_interval:
        yield f"Held-out precision is {fraction(metrics['precision'])} (95% interval {interval(bounds)})."
    yield from training_notes(record.failed_in_training)
    warnings = warnings_of(record)
    yield from (note for note in record.notes if note not in warnings)
    yield from (f"Warning: {warning}" for warning in warnings)
    if record.usage:
        used = (
            f"{name.replace('_', ' ')} {(money if name == 'cost' else number)(n)}" for name, n in record.usage.items()
        )
        yield f"Usage{', cached scores included' * bool(record.from_cache)}: {', '.join(used)}."
    cached = f", with {counted(record.from_cache, 'score')} from the cache" if record.from_cache else ""
    cached += " at the time that they first took" * bool(cached and record.cache_is_timed)
    yield f"Run {record.id}" + ("." if record.seconds is None else f" took {duration(record.seconds)}{cached}.")
