"""An audit's tables: the rates by slice, and the answers that the checker is surest of."""

from collections.abc import Iterator, Mapping

import numpy as np

from rteframe._analysis.audit.log import AuditedLog, Figures
from rteframe._analysis.audit.rates import Rate
from rteframe._base.messages import shorten
from rteframe._reports.audit.sentences import percent, percent_range
from rteframe._reports.blocks import Sheet, fraction, number

_WORST_SHOWN = 5
_SHOWN_CHARACTERS = 200


def slice_sheets(log: AuditedLog) -> Iterator[Sheet]:
    for column, slices in log.slice_figures.items():
        yield _slice_sheet(log, column, slices)


def _slice_sheet(log: AuditedLog, column: str, slices: Mapping[str, Figures]) -> Sheet:
    rows = [_cells(figures, log.figures) for figures in slices.values()]
    notes = []
    if log.figures.unsupported_rate and not all(figures.unsupported_rate for figures in slices.values()):
        notes.append("A slice without a corrected rate has too few labels on its flagged or its passed answers.")
    named = [[value, *(cell for _, cell in row)] for value, row in zip(slices, rows, strict=True)]
    header = [column, *(title for title, _ in rows[0])]
    intervals = [place for place, title in enumerate(header) if place and title == "interval"]
    return Sheet(f"{log.name} by {column}", header, named, notes=notes, joined=intervals)


def _cells(figures: Figures, whole: Figures) -> list[tuple[str, str]]:
    """A slice's cells, each with its column's title. A column is there only if the whole log has a use for it."""
    cells = [("answers", number(figures.answers)), *_rate_cells("flagged", figures.flagged_rate)]
    if whole.unsupported_rate:
        cells += [("labels", number(figures.labels)), *_rate_cells("corrected", figures.unsupported_rate)]
    if whole.no_claim:
        cells.append(("no claim", number(figures.no_claim)))
    if whole.failed:
        cells.append(("not scored", number(figures.failed)))
    return cells


def _rate_cells(title: str, rate: Rate | None) -> list[tuple[str, str]]:
    if rate is None:
        return [(title, "-"), ("interval", "-")]
    return [(title, percent(rate.value)), ("interval", percent_range(rate))]


def worst_sheets(log: AuditedLog) -> Iterator[Sheet]:
    decisions = log.decisions
    flagged = np.flatnonzero(~decisions.says_yes)
    if not len(flagged):
        return
    worst = flagged[np.argsort(decisions.confidences[flagged], kind="stable")][:_WORST_SHOWN]
    positions = decisions.positions[worst]
    layout = decisions.side.layout
    ids = layout.pair_ids(positions)
    _, answers = layout.strings(positions)
    rows = []
    for place, position in enumerate(positions.tolist()):
        claims = decisions.claims_at(position)
        words = min(claims, key=lambda claim: claim["confidence"])["claim"] if claims else answers[place]
        rows.append([ids[place], fraction(decisions.confidences[worst[place]]), shorten(words, _SHOWN_CHARACTERS)])
    header = ["id", "support", "answer" if decisions.findings is None else "weakest claim"]
    notes = ["For every answer, use --output FILE.html."]
    yield Sheet(f"The least supported answers of {log.name}", header, rows, prose=(0, 2), notes=notes)
