"""The function behind `rteframe audit`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._analysis.audit.log import AuditedLog
from rteframe._analysis.audit.outcome import Outcome
from rteframe._analysis.audit.sample import fingerprints
from rteframe._analysis.audit.units import find_units
from rteframe._api.fitted import Fitted
from rteframe._api.jobs import job
from rteframe._api.labelling import note_usage
from rteframe._api.new_data import choose_reader, rereadable
from rteframe._api.out_of_fold import decide_fairly
from rteframe._api.plans import Plan
from rteframe._api.predicting import plan_of_arguments
from rteframe._api.slicing import breakdown
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError, PluginError, ResourceError
from rteframe._base.messages import collecting_warnings, warn
from rteframe._data.columns import columns_of
from rteframe._data.decisions import Decisions
from rteframe._data.label_files import LogLabels, add_labels
from rteframe._data.options import Data, as_data
from rteframe._data.reading import is_path, read_source
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._files.labels import FOLDED
from rteframe._metrics.slices import positions_by_value
from rteframe._reports.audit.report import Audit
from rteframe._reports.runs.run import Run
from rteframe._systems.fitted_system import tally_notes
from rteframe._systems.system import System, as_system, several

_DEFAULT_PRESET = "grounded"


@job
def audit(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    second: Any = None,
    by: str | Sequence[str] | None = None,
    labels: Any = None,
    fail_above: float | None = None,
    fail_if_worse: bool = False,
    run: str | Run | None = None,
    options: str | Sequence[str] = (),
    seed: int = 0,
    skip_failed: bool = True,
    workspace: Workspace | None = None,
) -> Audit:
    """Measure how many answers of the log `source` are unsupported, and compare a `second` log with it.

    The checker is named as in `predict`, and is the preset `grounded` by default. `labels` is a file or a DataFrame
    of `id` and `label`, a dict from id to label, or a list of those. The result's `passed` tells of the two gates.
    """
    context, data = context_of(workspace), as_data(data)
    _check_gates(fail_above, fail_if_worse, second is not None)
    is_default = run is None and _names_no_checker(system)
    if is_default:
        # A system that names no scorer changes the default preset.
        system = evolve(System() if system is None else as_system(system), preset=_DEFAULT_PRESET)
    with collecting_warnings() as warnings, _offering_a_lexical_checker() if is_default else nullcontext():
        plan, lock = plan_of_arguments(system, data, run, options, seed, context)

        # Everything that can be wrong with the input is found before any answer is paid for.
        sides = [_read_log(log, name, data, plan) for name, log in _named(source, second).items()]
        known = {side.name: LogLabels.of(side, fingerprints(side)) for side in sides}
        add_labels(several(labels), known)
        slices = [{column: _slices(side, column) for column in breakdown(by)} for side in sides]
        units = find_units(sides, data.unit)
        answers = [_with_documents(side) for side in sides]

        with context.runtime(skip_failed) as runtime, lock:
            verdicts = decide_fairly(answers, plan, runtime)
            note_usage(runtime)
        for decisions, _ in verdicts:
            for note in tally_notes(decisions.tallies):
                warn(f"{decisions.side.name}: {note}")

    logs = []
    start = 0
    for side, own_slices, (decisions, tuned_on) in zip(sides, slices, verdicts, strict=True):
        own = slice(start, start + len(side))
        start = own.stop
        log = AuditedLog(
            name=side.name,
            decisions=_with_unscored(decisions),
            labels=known[side.name],
            units=units.numbers[own],
            pairing=units.pairing[own],
            tuned_on=tuned_on,
            slices=own_slices,
        )
        logs.append(log)
    return Audit(Outcome(plan.pipeline.name, logs, units.passed_over, warnings), fail_above, fail_if_worse)


def _check_gates(fail_above: float | None, fail_if_worse: bool, has_second: bool) -> None:
    if fail_above is not None and not 0 <= fail_above < 1:
        raise InputError(f"--fail-above takes a rate from 0 to below 1, such as 0.05 for 5%, not {fail_above:g}.")
    if fail_if_worse and not has_second:
        raise InputError("--fail-if-worse compares two logs. Name the old one, and then the new one.")


def _names_no_checker(system: Any) -> bool:
    if system is None:
        return True
    if isinstance(system, Fitted):
        return False
    given = as_system(system)
    return not (given.scorers or given.preset)


@contextmanager
def _offering_a_lexical_checker() -> Iterator[None]:
    """A user who named no checker may not know that the default needs a model, or that there is another."""
    try:
        yield
    except ResourceError as error:
        offer = "the default checker needs a model, and --preset grounded-lexical needs none."
        raise ResourceError(f"{offer} The default could not run: {error}") from error


def _named(first: Any, second: Any) -> dict[str, Any]:
    """Each log by what the report calls it. No two have one name."""
    if second is None:
        return {str(first) if is_path(first) else "the log": first}
    if is_path(first) and is_path(second) and str(first) != str(second):
        return {str(first): first, str(second): second}
    logs = {"A": first, "B": second}
    return {f"{log} ({letter})" if is_path(log) else f"log {letter}": log for letter, log in logs.items()}


def _read_log(source: Any, name: str, data: Data, plan: Plan) -> Side:
    source = rereadable(source)
    side = read_source(source, choose_reader(source, data, plan, needs_labels=True), plan.pipeline.factory)
    if side.task != "pairs":
        raise InputError(
            f"{name} was read as search data, and an audit needs a log with an answer a row. If its topic column only "
            "names each answer's subject, add --reader table:group=topic."
        )
    for note in side.notes:
        # An audit asks only whether an answer is supported, so it loses nothing by merging classes.
        if note != FOLDED:
            warn(f"{name}: {note}")
    return evolve(side, name=name).with_classes(plan.pipeline.factory.classes)


def _slices(side: Side, column: str) -> dict[str, Ints]:
    positions, notes = positions_by_value(side, np.arange(len(side)), [column], lambda: [columns_of(side)])
    for note in notes:
        warn(note)
    return positions


def _with_documents(side: Side) -> Selection:
    """An answer whose documents were not logged cannot be checked. Scored against nothing, it would be flagged."""
    texts, _ = side.layout.strings(np.arange(len(side)))
    positions = np.flatnonzero([bool(text.strip()) for text in texts])
    if not len(positions):
        raise InputError(f"no answer of {side.name} has documents. Name their column with --reader table:text=NAME.")
    if len(positions) == len(side):
        return Selection.of(side)
    return Selection.of(side, positions, "with documents")


def _with_unscored(decisions: Decisions) -> Decisions:
    """The decisions, in which the answers without documents count among the failed."""
    side = decisions.side
    if not len(decisions.positions):
        raise PluginError(f"no answer of {side.name} could be scored, so there is nothing to measure.")
    return evolve(decisions, failed_positions=np.setdiff1d(np.arange(len(side)), decisions.positions))
