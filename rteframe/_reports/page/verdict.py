"""The sentence above a table: who leads, and whether the lead is real."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rteframe._base.messages import counted
from rteframe._metrics.measure import Measure
from rteframe._reports.blocks import Marked, Role, fraction
from rteframe._reports.ranking import Ranking
from rteframe._reports.suite import Column, Entrant, suite_rows

_MOST_NAMED = 4
_Pieces = list[tuple[str, Role]]


def in_words(measure: Measure) -> str:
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
    return Marked(_say(said, "."))


def suite_verdict(columns: Sequence[Column]) -> Marked | None:
    means = [(row.mean.value, row.name) for row in suite_rows(columns) if row.mean.value is not None]
    if len(columns) < 2 or not means:
        return None
    best = max((value for value, _ in means), key=lambda value: value * columns[0].measure.sign)
    leaders = _are([name for value, name in means if value == best], f"best over the {len(columns)} datasets")
    return Marked(_say(leaders, f", with a mean of {fraction(best)}; the tests are for each dataset on its own."))
