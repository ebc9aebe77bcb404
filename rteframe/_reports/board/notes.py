"""The notes under a board's tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._base.messages import listing
from rteframe._reports.board.columns import DAGGER
from rteframe._reports.notes import names_by_id, test_words
from rteframe._reports.runs.run_tables import FAILED
from rteframe._reports.runs.warnings import note_lines, warning_lines
from rteframe._store import naming


def runs_of(rankings: Sequence[Ranking]) -> dict[str, str]:
    return names_by_id(standing.record for ranking in rankings for standing in ranking.standings)


def notes_on(rankings: Sequence[Ranking], rows: Sequence[Row]) -> list[str]:
    """What a reader needs in order to understand a table that shows these rows of these rankings."""
    on_tests = _test_notes(rankings)
    notes = [*on_tests, *_seed_notes(rows, has_marks=bool(on_tests))]
    for ranking in rankings:
        if ranking.lacks_baseline:
            notes.append(f"The baseline has no run on {ranking.title}, so nothing is marked there.")
    notes += _failure_notes(rows)
    notes += [f"Lower {ranking.tested.name} is better." for ranking in rankings if ranking.tested.sign < 0]
    notes += _obstacle_notes(rankings)
    notes += _source_notes(rankings)
    notes += [note for ranking in rankings for note in ranking.notes]
    notes += stored_remarks(rankings)
    return list(dict.fromkeys(notes))


def stored_remarks(rankings: Sequence[Ranking]) -> list[str]:
    """The runs' warnings, and then their notes."""
    warnings = []
    notes = []
    for ranking in rankings:
        runs = [(row.full_name, standing.record) for row in ranking.rows for standing in row.standings]
        where = f" on {ranking.title}" if len(rankings) > 1 else ""
        warnings += warning_lines(runs, ranking.options.public, where)
        notes += note_lines(runs, where, ranking.options.public)
    return list(dict.fromkeys([*warnings, *notes]))


def _has_tests(ranking: Ranking) -> bool:
    return not ranking.lacks_baseline and any(standing.p_value is not None for standing in ranking.standings)


def _test_notes(rankings: Sequence[Ranking]) -> list[str]:
    with_tests = [ranking for ranking in rankings if _has_tests(ranking)]
    if not with_tests:
        return []
    first = with_tests[0]
    if first.against_best:
        against = "the best"
    elif len(rankings) == 1:
        against = first.reference.full_name
    else:
        against = naming.system_name(first.reference.record)
    tests = dict.fromkeys(test_words(each.tested, each.task, each.units.split()[-1]) for each in with_tests)
    note = f"* differs from {against} ({' or '.join(tests)}, Holm-corrected p < 0.05)."
    if any(ranking.against_best and len(ranking.standings) > 2 for ranking in with_tests):
        note += " The data picks the best, so the correction counts every pair of runs."
    return [note]


def _seed_notes(rows: Sequence[Row], has_marks: bool) -> list[str]:
    counts = sorted({len(row.standings) for row in rows} - {1})
    if not counts:
        return []
    note = f"± is the standard deviation over {' or '.join(map(str, counts))} seeds"
    if has_marks:
        note += "; * needs every seed's run to differ"
    return [f"{note}."]


def _failure_notes(rows: Sequence[Row]) -> list[str]:
    notes = []
    if any(row.failed for row in rows):
        has_seeds = any(len(row.standings) > 1 for row in rows)
        notes.append(f"{FAILED} They are summed over seeds." if has_seeds else FAILED)
    names = dict.fromkeys(row.name for row in rows if row.failed_in_training)
    if names:
        notes.append(f"Some training pairs could not be scored by {listing(names)}.")
    return notes


def _obstacle_notes(rankings: Sequence[Ranking]) -> list[str]:
    names = defaultdict(set)
    for ranking in rankings:
        for standing in ranking.standings:
            for metric, reason in standing.obstacles.items():
                names[metric, reason].add(standing.record.name)
    return [f"{metric} does not apply to {listing(runs)}: {reason}." for (metric, reason), runs in names.items()]


def _source_notes(rankings: Sequence[Ranking]) -> list[str]:
    sources = dict.fromkeys(row.published.source for ranking in rankings for row in ranking.published if row.published)
    if not sources:
        return []
    return [f"{DAGGER} as published, not run or tested here, nor always the best known. Sources: {'; '.join(sources)}."]
