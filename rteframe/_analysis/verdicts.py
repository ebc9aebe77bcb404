"""Who leads a table or a suite, and what the tests say of that lead."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._analysis.standings import merit
from rteframe._analysis.suite import Suite, SuiteRow


@frozen(kw_only=True, eq=False)
class Verdict:
    # The rows that share the best figure.
    leaders: Sequence[Row]
    # The row of the run that the others were tested against.
    reference: Row
    # The others by the outcome of their tests, best first. Against the best run, the leaders are left out.
    better: Sequence[Row]
    tied: Sequence[Row]
    worse: Sequence[Row]
    # Whether always giving one answer does at least as well as the leaders.
    majority_is_as_good: bool


@frozen(kw_only=True, eq=False)
class SuiteVerdict:
    """No test compares the means over datasets."""

    # Each row that has the best mean, with the number of datasets on which it is significantly behind the best.
    leaders: dict[SuiteRow, int]
    best_mean: float
    # How many systems have every dataset, and so a mean.
    contenders: int


def verdict_on(ranking: Ranking) -> Verdict | None:
    """None where no system has a figure."""

    def merit_of(row: Row) -> float:
        return merit(row.mean(ranking.tested).value, ranking.tested)

    scored = [row for row in ranking.rows if row.mean(ranking.tested).value is not None]
    if not scored:
        return None
    scored.sort(key=merit_of, reverse=True)
    best = merit_of(scored[0])
    leaders = [row for row in scored if merit_of(row) == best]
    reference = next(row for row in ranking.rows if ranking.reference in row.standings)
    rivals = [row for row in scored if row.p_value is not None]
    if ranking.against_best:
        rivals = [row for row in rivals if row not in leaders]
    # A baseline with an undefined figure for some seed has no mean, so its tested run stands for it.
    reference_value = reference.mean(ranking.tested).value
    if reference_value is None:
        reference_value = ranking.reference.figures[ranking.tested.key]
    reference_merit = merit(reference_value, ranking.tested)
    return Verdict(
        leaders=leaders,
        reference=reference,
        better=[row for row in rivals if row.significant and merit_of(row) > reference_merit],
        tied=[row for row in rivals if not row.significant],
        worse=[row for row in rivals if row.significant and merit_of(row) <= reference_merit],
        majority_is_as_good=any(merit_of(row) >= best for row in ranking.majorities),
    )


def suite_verdict_on(suite: Suite) -> SuiteVerdict | None:
    """None where there is only one dataset, or no system has them all."""
    means = {row: row.mean.value for row in suite.rows if row.mean.value is not None}
    if len(suite.columns) < 2 or not means:
        return None
    best_mean = max(means.values(), key=lambda mean: merit(mean, suite.columns[0].metric))
    leaders = {row: _datasets_behind(row, suite) for row, mean in means.items() if mean == best_mean}
    return SuiteVerdict(leaders=leaders, best_mean=best_mean, contenders=len(means))


def _datasets_behind(row: SuiteRow, suite: Suite) -> int:
    cells = zip(row.cells, suite.columns, strict=True)
    return sum(cell is not None and cell.marked and column.rankings[0].against_best for cell, column in cells)
