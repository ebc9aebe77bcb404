"""The sentence above a table: who leads, and whether the lead is real."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.suite import Column, Entrant, SuiteRow, suite_rows
from rteframe._base.messages import counted
from rteframe._metrics.measure import BoundMetric
from rteframe._reports.blocks import Marked, Role, fraction
from rteframe._reports.runs.warnings import warnings_of

_MOST_NAMED = 4
_Pieces = list[tuple[str, Role]]


def in_words(measure: BoundMetric) -> str:
    return measure.name.replace("-", " ").replace("f1", "F1")


def _say(*parts: str | _Pieces) -> _Pieces:
    pieces: _Pieces = []
    for part in parts:
        pieces += [(part, "plain")] if isinstance(part, str) else part
    return pieces


def _listed(names: Sequence[str]) -> _Pieces:
    items: _Pieces = [(name, "name") for name in names]
    if len(items) > _MOST_NAMED:
        items[_MOST_NAMED - 1 :] = [(counted(len(items) - _MOST_NAMED + 1, "other"), "plain")]
    joints = [*[", "] * (len(items) - 2), " and "][: len(items) - 1]
    return _say(*(part for joint, item in zip(["", *joints], items, strict=True) for part in (joint, [item])))


def _are(names: Sequence[str], what: str) -> _Pieces:
    return _say(_listed(names), f" {'is' if len(names) == 1 else 'are'} {what}") if names else []


def _against_best(tied: Sequence[str], behind: int, whom: str | _Pieces) -> _Pieces:
    if tied:
        return _say("; ", _are(tied, "tied with "), whom, ", as the test cannot tell them apart")
    return _say(", significantly ahead of ", {1: "the other", 2: "both others"}.get(behind, f"all {behind:,} others"))


def _against_baseline(baseline: str, outcomes: Mapping[str, Sequence[str]]) -> _Pieces:
    clauses = [_are(names, outcome) for outcome, names in outcomes.items() if names]
    return _say("; against the baseline ", _listed([baseline]), *(_say(", ", clause) for clause in clauses))


def _has_warning(entrant: Entrant) -> bool:
    return any(warnings_of(standing.run.record) for standing in entrant.standings)


def verdict(ranking: Ranking, names: Mapping[Entrant, str]) -> Marked:
    measure = ranking.measure
    merits = {each: value * measure.sign for each in names if (value := each.mean(measure).value) is not None}
    if not merits:
        return Marked(_say(f"No system has a figure for {in_words(measure)}."))
    ranked = sorted(merits, key=lambda each: -merits[each])
    leaders = [each for each in ranked if merits[each] == merits[ranked[0]]]
    reference = next(each for each in names if any(s.run is ranking.reference for s in each.standings))
    verb = "is the only system" if len(names) == 1 else "leads" if len(leaders) == 1 else "share the lead"
    mean = "mean " * (len(ranked[0].standings) > 1)
    figure = f"{mean}{in_words(measure)} {fraction(ranked[0].mean(measure).value)}"
    said = _say(_listed([names[each] for each in leaders]), f" {verb}, with {figure}")

    rivals = [each for each in ranked if each is not reference and each.p_value is not None]
    differing = [each for each in rivals if all(standing.significant for standing in each.standings)]
    tied = [each for each in rivals if each not in differing]
    if rivals and not ranking.against_best:
        outcomes = {
            "significantly better": [names[each] for each in differing if merits[each] > merits.get(reference, 0)],
            "tied": [names[each] for each in tied],
            "significantly worse": [names[each] for each in differing if merits[each] <= merits.get(reference, 0)],
        }
        said += _against_baseline(names[reference], outcomes)
    elif rivals and reference not in leaders:
        # Tests are against the best single run, which need not be a seed of the best system.
        said += _say("; the best single run is one of ", _listed([names[reference]]))
        said += _against_best([names[each] for each in tied], len(differing), "that")
    elif others := [each for each in rivals if each not in leaders]:
        whom: str | _Pieces = "it" if len(leaders) == 1 else _listed([names[reference]])
        said += _against_best([names[each] for each in others if each in tied], len(others), whom)
    trivial = [value for each in ranking.majorities if (value := each.figures[measure.key]) is not None]
    if any(value * measure.sign >= merits[ranked[0]] for value in trivial):
        said += _say(". Always giving one answer does at least as well")
    if doubted := [names[each] for each in leaders if _has_warning(each)]:
        said += _say(". See the warning for ", _listed(doubted), " below")
    return Marked(_say(said, "."))


def _row_name(row: SuiteRow, rows: Sequence[SuiteRow]) -> str:
    is_shared = sum(other.name == row.name for other in rows) > 1
    return f"{row.name}, trained on {row.training}" if is_shared else row.name


def _datasets_behind(row: SuiteRow, columns: Sequence[Column]) -> int:
    cells = zip(row.cells, columns, strict=True)
    return sum(cell is not None and cell.marked and column.rankings[0].against_best for cell, column in cells)


def suite_verdict(columns: Sequence[Column]) -> Marked | None:
    """Only a system with a figure on every dataset has a mean, and no test compares the means."""
    rows = suite_rows(columns)
    means = {row: row.mean.value for row in rows if row.mean.value is not None}
    if len(columns) < 2 or not means:
        return None
    best = max(means.values(), key=lambda value: value * columns[0].measure.sign)
    leaders = [row for row, mean in means.items() if mean == best]
    who, datasets = _listed([_row_name(row, rows) for row in leaders]), f"all {len(columns)} datasets"
    if len(means) == 1:
        said = _say(who, f" is the only system that has {datasets}, so the means rank nothing.")
        said += _say(f" Its mean is {fraction(best)}.")
    else:
        verb = "has" if len(leaders) == 1 else "share"
        extreme = "highest" if columns[0].measure.sign > 0 else "lowest"
        said = _say(who, f" {verb} the {extreme} mean, {fraction(best)}, of the {len(means)} systems that have ")
        said += _say(f"{datasets}. The means are not tested; each dataset has its own tests.")
    for row in leaders:
        name = _listed([_row_name(row, rows)])
        if behind := _datasets_behind(row, columns):
            said += _say(" ", name, f" is significantly behind the best on {counted(behind, 'dataset')}.")
        if any(cell and _has_warning(cell) for cell in row.cells):
            said += _say(" See the warning for ", name, " below.")
    return Marked(said)
