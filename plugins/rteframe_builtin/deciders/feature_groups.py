"""Feature groups: the units that the SVM's feature sets and its forward selection are made of."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from rteframe import Features, InputError, warn
from rteframe_builtin.deciders.grid_search import Choice


def _group_of(column: str, scorer: str, patterns: Sequence[str]) -> str | None:
    """The first pattern that matches the column. With no patterns, each scorer is a group."""
    if not patterns:
        return scorer
    for pattern in patterns:
        if pattern in (column, scorer) or fnmatchcase(column, pattern):
            return pattern
    return None


def group_columns(features: Features, patterns: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each feature group."""
    groups: dict[str, list[int]] = {pattern: [] for pattern in patterns}
    unused = []
    for place, (column, scorer) in enumerate(zip(features.columns, features.scorers, strict=True)):
        name = _group_of(column, scorer, patterns)
        if name is None:
            unused.append(scorer)
        else:
            groups.setdefault(name, []).append(place)
    if len(unused) == len(features.columns):
        raise InputError(f"svm: no pattern of groups= matches a feature. They are named like {features.columns[0]!r}.")
    if unused:
        warn(f"svm does not use columns of {', '.join(dict.fromkeys(unused))}, as no pattern of groups= matches them.")
        # An empty group is then likely to be misspelt. Where every column is used, an ablation has emptied it.
        empty = [name for name, places in groups.items() if not places]
        if empty:
            warn(f"svm: no feature matches {', '.join(empty)}.")
    return groups


def parse_sets(sets: Sequence[str], groups: int) -> dict[str, list[int]]:
    """Each subtask's groups, counted from 0, from items such as `QA=1 2 6`."""
    parsed = {}
    for item in sets:
        subtask, _, listed = item.rpartition("=")
        numbers = listed.split()
        in_range = all(number.isdecimal() and 1 <= int(number) <= groups for number in numbers)
        if not (subtask and numbers and in_range):
            raise InputError(f"svm: sets= takes items such as QA=1 2 6, with group numbers from 1 to {groups}.")
        parsed[subtask] = [int(number) - 1 for number in numbers]
    return parsed


def select_forward(groups: Sequence[str], start: int, tune: Callable[[list[str]], Choice]) -> tuple[list[str], Choice]:
    """Begin with the first groups, and keep each later one that raises the best cross-validated figure."""
    kept = list(groups[:start])
    best = tune(kept)
    for group in groups[start:]:
        tried = tune([*kept, group])
        if round(tried.objective - best.objective, 12) > 0:
            kept.append(group)
            best = tried
    return kept, best
