"""Choosing runs by the patterns of `--data` and `--name`."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

from rteframe._analysis import run_grouping
from rteframe._store.result import Result


def _matches(text: str, patterns: Sequence[str]) -> bool:
    return any(text == pattern or fnmatchcase(text, pattern) for pattern in patterns)


def on_data(runs: Sequence[Result], patterns: Sequence[str]) -> list[Result]:
    """The runs of the tables that the patterns name. Runs of one table may know its data by different names."""
    tables = {run.record.table for run in runs if _names_its_data(run.original, patterns)}
    return [run for run in runs if run.record.table in tables]


def _names_its_data(run: Result, patterns: Sequence[str]) -> bool:
    """A pattern may give the test side's name, that without its last word, a part of its path, or the table's id."""
    name = run.record.test.name
    forms = [name, name.rpartition(" ")[0], *name.split("/"), run.record.table]
    is_longer_path = any(pattern.endswith(f"/{name}") for pattern in patterns)
    return is_longer_path or any(_matches(form, patterns) for form in forms)


def with_names(runs: Sequence[Result], patterns: Sequence[str], history: bool) -> list[Result]:
    """The runs whose names match, as stored or as a board of them all would show them."""
    shown = run_grouping.told_apart(runs, merge_seeds=not history)
    return [
        run
        for run in runs
        if _matches(run.record.name, patterns) or _matches(shown[run.record.id].record.name, patterns)
    ]
