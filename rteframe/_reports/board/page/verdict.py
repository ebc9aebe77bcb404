"""The sentence above a table, which puts a verdict into words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._analysis.suite import Suite, SuiteRow
from rteframe._analysis.verdicts import Verdict, suite_verdict_on, verdict_on
from rteframe._base.messages import counted
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._reports.blocks import Marked, Role, fraction
from rteframe._reports.runs.warnings import warnings_of

_MOST_NAMED = 4
# Names are kept apart from the words around them, so that the page can set them off.
_Pieces: TypeAlias = list[tuple[str, Role]]


def in_words(metric: BoundMetric) -> str:
    return metric.name.replace("-", " ").replace("f1", "F1")


def table_sentence(ranking: Ranking) -> Marked:
    verdict = verdict_on(ranking)
    if verdict is None:
        return Marked(_say(f"No system has a figure for {in_words(ranking.tested)}."))
    said = _who_leads(verdict, ranking)
    said += _against_best(verdict) if ranking.against_best else _against_baseline(verdict)
    if verdict.majority_is_as_good:
        said += _say(". Always giving one answer does at least as well")
    doubted = [row for row in verdict.leaders if _has_warning(row)]
    if doubted:
        said += _say(". See the warning for ", _names(doubted), " below")
    return Marked(_say(said, "."))


def suite_sentence(suite: Suite) -> Marked | None:
    verdict = suite_verdict_on(suite)
    if verdict is None:
        return None
    who = _listed([_suite_name(row, suite) for row in verdict.leaders])
    datasets = f"all {len(suite.columns)} datasets"
    mean = fraction(verdict.best_mean)
    if verdict.contenders == 1:
        said = _say(who, f" is the only system that has {datasets}, so the means rank nothing. Its mean is {mean}.")
    else:
        verb = "has" if len(verdict.leaders) == 1 else "share"
        extreme = "highest" if suite.columns[0].metric.sign > 0 else "lowest"
        said = _say(who, f" {verb} the {extreme} mean, {mean}, of the {verdict.contenders} systems that have ")
        said += _say(f"{datasets}. The means are not tested; each dataset has its own tests.")
    for row, behind in verdict.leaders.items():
        name = _listed([_suite_name(row, suite)])
        if behind:
            said += _say(" ", name, f" is significantly behind the best on {counted(behind, 'dataset')}.")
        if any(cell and _has_warning(cell) for cell in row.cells):
            said += _say(" See the warning for ", name, " below.")
    return Marked(said)


def _who_leads(verdict: Verdict, ranking: Ranking) -> _Pieces:
    if len(ranking.rows) == 1:
        verb = "is the only system"
    elif len(verdict.leaders) == 1:
        verb = "leads"
    else:
        verb = "share the lead"
    first = verdict.leaders[0]
    figure = f"{in_words(ranking.tested)} {fraction(first.mean(ranking.tested).value)}"
    if len(first.standings) > 1:
        figure = f"mean {figure}"
    return _say(_names(verdict.leaders), f" {verb}, with {figure}")


def _against_best(verdict: Verdict) -> _Pieces:
    if verdict.tied:
        whom = _say("it") if len(verdict.leaders) == 1 else _names([verdict.reference])
        return _say("; ", _are(verdict.tied, "tied with "), whom, ", as the test cannot tell them apart")
    behind = len(verdict.worse)
    if not behind:
        return []
    others = {1: "the other", 2: "both others"}.get(behind, f"all {behind:,} others")
    return _say(f", significantly ahead of {others}")


def _against_baseline(verdict: Verdict) -> _Pieces:
    outcomes = {"significantly better": verdict.better, "tied": verdict.tied, "significantly worse": verdict.worse}
    if not any(outcomes.values()):
        return []
    said = _say("; against the baseline ", _names([verdict.reference]))
    for outcome, rows in outcomes.items():
        if rows:
            said += _say(", ", _are(rows, outcome))
    return said


def _has_warning(row: Row) -> bool:
    return any(warnings_of(standing.record) for standing in row.standings)


def _suite_name(row: SuiteRow, suite: Suite) -> str:
    is_shared = sum(other.name == row.name for other in suite.rows) > 1
    return f"{row.name}, trained on {row.training}" if is_shared else row.name


def _say(*parts: str | _Pieces) -> _Pieces:
    pieces: _Pieces = []
    for part in parts:
        pieces += [(part, "plain")] if isinstance(part, str) else part
    return pieces


def _are(rows: Sequence[Row], what: str) -> _Pieces:
    return _say(_names(rows), f" is {what}" if len(rows) == 1 else f" are {what}")


def _names(rows: Sequence[Row]) -> _Pieces:
    return _listed([row.full_name for row in rows])


def _listed(names: Sequence[str]) -> _Pieces:
    """As in `a, b and c`, or `a, b, c and 5 others`."""
    items: _Pieces = [(name, "name") for name in names]
    if len(items) > _MOST_NAMED:
        named = items[: _MOST_NAMED - 1]
        items = [*named, (counted(len(items) - len(named), "other"), "plain")]
    pieces = items[:1]
    for place, item in enumerate(items[1:], start=2):
        pieces += _say(" and " if place == len(items) else ", ", [item])
    return pieces
