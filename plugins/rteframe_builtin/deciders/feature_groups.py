"""Feature groups: the units that the SVM's feature sets and its forward selection are made of."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from rteframe import Features, InputError, warn
from rteframe_builtin.deciders.grid_search import Choice

Group = TypeVar("Group")


def group_columns(features: Features, patterns: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each pattern; a column goes to the first that matches. By default, a group a scorer."""
    groups: dict[str, list[int]] = {pattern: [] for pattern in patterns}
    unused, columns = [], features.columns
    for place, (column, scorer) in enumerate(zip(columns, features.scorers, strict=True)):
        matching = (each for each in patterns if each in (column, scorer) or fnmatchcase(column, each))
        if (name := next(matching, None if patterns else scorer)) is None:
            unused.append(scorer)
        else:
            groups.setdefault(name, []).append(place)
    if len(unused) == len(columns):
        raise InputError(f"svm: no pattern of groups= matches a feature. They are named like {columns[0]!r}.")
    if unused:
        warn(f"svm does not use columns of {', '.join(dict.fromkeys(unused))}, as no pattern of groups= matches them.")
    if empty := [name for name, places in groups.items() if not places]:
        warn(f"svm: no feature matches {', '.join(empty)}.")
    return groups


def parse_sets(sets: Sequence[str], groups: int) -> dict[str, list[int]]:
    """From items such as `QA=1 2 6`, each subtask's groups, counted from 0."""
    parsed = {}
    for item in sets:
        subtask, _, numbers = item.rpartition("=")
        if (
            not subtask
            or not numbers.split()
            or not all(n.isdecimal() and 0 < int(n) <= groups for n in numbers.split())
        ):
            raise InputError(f"svm: sets= takes items such as QA=1 2 6, with group numbers from 1 to {groups}.")
        parsed[subtask] = [int(number) - 1 for number in numbers.split()]
    return parsed


def select_forward(
    groups: Sequence[Group], start: int, tune: Callable[[list[Group]], Choice]
) -> tuple[list[Group], Choice]:
    """Begin with the first groups, and keep each later one that raises the best cross-validated figure."""
    kept = list(groups[:start])
    best = tune(kept)
    for group in groups[start:]:
        if round((tried := tune([*kept, group])).merit - best.merit, 12) > 0:
            kept, best = [*kept, group], tried
    return kept, best
