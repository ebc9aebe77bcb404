"""What the leaderboard's page and plots hold."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from rteframe._base.messages import shorten
from rteframe._data.decisions import Decisions
from rteframe._metrics.precision_curve import precision_recall
from rteframe._reports import plots, variants
from rteframe._reports.blocks import Block, Sheet, number, with_failures
from rteframe._reports.errors import worst_errors
from rteframe._reports.html import render_template
from rteframe._reports.ranking import Ranking
from rteframe._reports.ranking_view import groups_sheet, metrics_sheet
from rteframe._store.record import Result

_ERRORS_OF_EACH_KIND = 100
_SHOWN_CHARACTERS = 2_000


def curves(ranking: Ranking) -> list[plots.Curve]:
    labels = variants.training_labels(standing.run.record for standing in ranking.standings)
    return [
        plots.Curve(
            with_failures(variants.full_name(run.record.name, run.record, labels), run.record.failed),
            *precision_recall(decisions),
            (run.record.metrics["recall"] or 0, run.record.metrics["precision"] or 0),
        )
        for run in (standing.run for standing in ranking.standings)
        if (decisions := run.on(ranking.side)).ranked
    ]


def _distribution(run: Result, decided: Decisions) -> str | None:
    gold = decided.gold
    if not decided.ranked or not (gold >= 0).any():
        return None
    confidences, decisions = decided.confidences, decided.predicted
    threshold = run.record.decider.get("threshold")
    if not isinstance(threshold, float | int) and decisions.any() and not decisions.all():
        # A decider that reports none may still have cut its confidences at one place.
        below, above = confidences[~decisions].max(), confidences[decisions].min()
        threshold = (below + above) / 2 if below <= above else None
    figure = plots.distribution_figure(confidences[gold == 1], confidences[gold == 0], threshold)
    return plots.data_uri(figure)


def _run_section(run: Result, decisions: Decisions) -> dict[str, Any]:
    rows = [
        [
            error["id"],
            error["group"],
            error["error"],
            number(error["confidence"]),
            *(shorten(error[role], _SHOWN_CHARACTERS) for role in ("text", "hypothesis")),
        ]
        for error in worst_errors(decisions, _ERRORS_OF_EACH_KIND)
    ]
    header = ["pair", "group", "error", "confidence", "text", "hypothesis"]
    note = f"Up to {_ERRORS_OF_EACH_KIND} errors of each kind, the most confident first."
    errors = Sheet("", header, rows, prose=(0, 1, 2, 4, 5), notes=[note])
    return {
        "name": run.record.name,
        "signature": run.record.signature,
        "distribution": _distribution(run, decisions),
        "errors": errors,
    }


def leaderboard_page(rankings: Sequence[Ranking], lead: Sequence[Block], merge_seeds: bool = True) -> str:
    sections = []
    for ranking in rankings:
        standings, drawn = metrics_sheet(ranking, merge_seeds), curves(ranking)
        groups = groups_sheet(ranking, merge_seeds)
        # The notes on tests stand under the standings already; a key to numbered columns does not.
        groups = evolve(groups, title="", notes=[note for note in groups.notes if note not in standings.notes])
        sections.append(
            {
                "title": standings.title,
                "standings": evolve(standings, title=""),
                "groups": groups if len(ranking.reference.record.groups) > 1 else None,
                "curves": plots.data_uri(plots.curves_figure([("", drawn)])) if drawn else None,
                "runs": [_run_section(standing.run, standing.run.on(ranking.side)) for standing in ranking.standings],
            }
        )
    return render_template("leaderboard.html", title="Entailment leaderboard", blocks=lead, sections=sections)
