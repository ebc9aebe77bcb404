"""The result of `audit`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rteframe._analysis.audit.gates import Status, limit_gate, worse_gate
from rteframe._analysis.audit.log import Figures
from rteframe._analysis.audit.outcome import Outcome
from rteframe._analysis.audit.rates import Rate
from rteframe._base.errors import InputError
from rteframe._reports.audit import sentences, tables
from rteframe._reports.blocks import Block
from rteframe._reports.pairs.page.answers import ShownLog, audit_page
from rteframe._reports.pairs.predictions import Predictions
from rteframe._reports.report import Report, with_inputs


class Audit(Report):
    """How many answers of a log are flagged and unsupported, and how a second log differs."""

    def __init__(self, outcome: Outcome, fail_above: float | None = None, fail_if_worse: bool = False) -> None:
        self._outcome = outcome
        # Each gate's status, and the sentence that says why.
        self._gates: list[tuple[Status, str]] = []
        if fail_above is not None:
            _require_use_of_labels(outcome)
            limit = limit_gate(outcome.logs[-1], fail_above)
            self._gates.append((limit.status, sentences.limit_verdict(limit)))
        if fail_if_worse:
            worse = worse_gate(outcome)
            self._gates.append((worse.status, sentences.worse_verdict(worse, outcome)))

    @property
    def passed(self) -> bool:
        """Whether every gate that was asked for passed."""
        return all(status is Status.PASSED for status, _ in self._gates)

    @property
    def predictions(self) -> list[Predictions]:
        """For each log, the verdict on every answer, as `predict` gives it."""
        outcome = self._outcome
        return [with_inputs(Predictions(log.decisions, outcome.checker), self._inputs) for log in outcome.logs]

    @property
    def notes(self) -> list[str]:
        """What a reader of the figures must know: what they leave out, what to label next, and each gate's verdict."""
        return [*self._caveats(on_page=False), *self._gate_verdicts()]

    def _gate_verdicts(self) -> list[str]:
        return [verdict for _, verdict in self._gates]

    def _warnings(self) -> list[str]:
        """The terminal has shown these already, but the reader of a page has not seen them."""
        return [f"Warning: {warning}" for warning in self._outcome.warnings]

    def _caveats(self, on_page: bool) -> Iterator[str]:
        for log in self._outcome.logs:
            yield from sentences.counts_apart(log)
            yield from sentences.label_advice(log, on_page)
        yield from sentences.related_answers(self._outcome)
        yield from sentences.comparison_notes(self._outcome)
        yield from sentences.unlabelled_caveat(self._outcome, on_page)

    @property
    def _title(self) -> str:
        return f"Audit of {' and '.join(log.name for log in self._outcome.logs)} by {self._outcome.checker}"

    def _blocks(self) -> Sequence[Block]:
        logs = self._outcome.logs
        return [
            f"{self._title}.",
            *self._findings(),
            *sentences.comparison(self._outcome),
            *self._slice_sheets(),
            *tables.worst_sheets(logs[-1]),
            *self.notes,
        ]

    def _findings(self) -> Iterator[str]:
        for log in self._outcome.logs:
            yield " ".join([sentences.findings(log), *sentences.checker_findings(log.figures.checker)])

    def _slice_sheets(self) -> list[Block]:
        return [sheet for log in self._outcome.logs for sheet in tables.slice_sheets(log)]

    def _page(self) -> str:
        logs = [ShownLog(log.name, log.decisions, log.labels, list(log.slices)) for log in self._outcome.logs]
        lead = [*sentences.comparison(self._outcome), *self._findings(), *self._gate_verdicts()]
        notes = [*self._caveats(on_page=True), *self._warnings()]
        return audit_page(self._title, logs, lead, notes, self._slice_sheets())

    def _json(self) -> dict[str, Any]:
        logs = [_log_json(log.name, log.figures, log.slice_figures) for log in self._outcome.logs]
        difference = self._outcome.difference
        if difference is None:
            return {"logs": logs, "difference": None}
        return {"logs": logs, "difference": difference._asdict() | {"interval": list(difference.interval)}}

    def _records(self) -> Iterator[dict[str, Any]]:
        """A row for each log, and one for each of its slices."""
        for log in self._outcome.logs:
            yield {"log": log.name, "by": None, "slice": None} | _flat(log.figures)
            for column, slices in log.slice_figures.items():
                for value, figures in slices.items():
                    yield {"log": log.name, "by": column, "slice": value} | _flat(figures)


def _require_use_of_labels(outcome: Outcome) -> None:
    """Who gives labels sets a limit for the corrected rate, and the flagged rate must not pass in its place."""
    first, last = outcome.logs[0], outcome.logs[-1]
    if last.figures.unsupported_rate:
        return
    # A new log inherits the labels of the answers that did not change. Nobody meant those as its sample.
    has_own_labels = bool(set(last.labels.given.values()) - set(first.labels.given.values()))
    if first.figures.unsupported_rate and not has_own_labels:
        return
    advice = [line for log in outcome.logs if log.labels.given for line in sentences.label_advice(log)]
    if advice:
        raise InputError(" ".join(["--labels gives no corrected rate, so --fail-above has nothing to test.", *advice]))


def _counts(figures: Figures) -> dict[str, Any]:
    return {name: getattr(figures, name) for name in ("answers", "flagged", "no_claim", "failed")}


def _rate_json(rate: Rate | None) -> dict[str, Any]:
    if rate is None:
        return {"value": None, "interval": None}
    return {"value": rate.value, "interval": list(rate.interval)}


def _log_json(name: str, figures: Figures, slices: Mapping[str, Mapping[str, Figures]]) -> dict[str, Any]:
    unsupported = figures.unsupported_rate
    return {
        "name": name,
        **_counts(figures),
        "flagged_rate": _rate_json(figures.flagged_rate),
        "unsupported_rate": None if unsupported is None else _rate_json(unsupported) | {"labels": figures.labels},
        "checker": None if figures.checker is None else figures.checker._asdict(),
        "slices": {
            column: {value: _log_json(value, each, {}) for value, each in own.items()} for column, own in slices.items()
        },
    }


def _flat(figures: Figures) -> dict[str, Any]:
    """Every row has the same columns, whichever figures it lacks."""
    row = _counts(figures)
    for name, rate in (("flagged", figures.flagged_rate), ("unsupported", figures.unsupported_rate)):
        row[f"{name}_rate"] = None if rate is None else rate.value
        row[f"{name}_low"], row[f"{name}_high"] = (None, None) if rate is None else rate.interval
    row["labels"] = figures.labels
    row["caught"], row["false_alarms"] = figures.checker or (None, None)
    return row
