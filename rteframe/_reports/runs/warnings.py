"""The warnings and notes that runs were stored with, worded to stand under their figures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from rteframe._base.messages import counted, listing
from rteframe._reports.blocks import Aside
from rteframe._store.record import Record

WITHHELD = "There is a warning about these figures, but it may quote test data, so it is not made public."
FOLDED_ANSWERS = "Three-way answers were folded into two classes: neutral and contradiction both count as a no."
_MOST_NOTES = 10

# A run, and what the report calls it.
Named = tuple[str, Record]


def warnings_of(record: Record, public: bool = False) -> list[str]:
    if public and record.warnings:
        return [WITHHELD]
    return list(record.warnings)


def notes_of(record: Record) -> list[str]:
    """The notes that are not also warnings."""
    return [note for note in record.notes if note not in record.warnings]


def warnings_cell(warnings: Iterable[str], column: str = "warnings") -> dict[str, str]:
    """A flat record's column of warnings. A report that has none lacks the column."""
    joined = " ".join(warnings)
    return {column: joined} if joined else {}


def _names_by_message(runs: Sequence[Named], messages: Callable[[Record], Iterable[str]]) -> dict[str, list[str]]:
    """A message that all of several runs have gets no names."""
    holders = defaultdict(list)
    for name, record in runs:
        for message in dict.fromkeys(messages(record)):
            holders[message].append(name)
    return {message: [] if len(names) == len(runs) else [*dict.fromkeys(names)] for message, names in holders.items()}


def warning_lines(runs: Sequence[Named], public: bool = False, where: str = "") -> list[str]:
    """Each warning once, with every run that has it. `where` names the table, if the report has several."""
    everyone = runs[0][0] if len(runs) == 1 else "every run"
    by_message = _names_by_message(runs, lambda record: warnings_of(record, public))
    return [f"Warning for {', '.join(names) or everyone}{where}: {message}" for message, names in by_message.items()]


def _folding_lines(runs: Sequence[Named], where: str) -> list[str]:
    names = dict.fromkeys(name for name, record in runs if record.folded)
    if not names:
        return []
    if not where and all(record.folded for _, record in runs):
        return [FOLDED_ANSWERS]
    return [f"Note on {', '.join(names)}{where}: {FOLDED_ANSWERS}"]


def note_lines(runs: Sequence[Named], where: str = "", public: bool = False) -> list[str]:
    """What there is to say of the runs besides warnings. Stored notes may quote test data, so they are not `public`."""
    lines = _folding_lines(runs, where)
    return lines if public else [*lines, *map(Aside, _stored_note_lines(runs, where))]


def _stored_note_lines(runs: Sequence[Named], where: str) -> list[str]:
    """The notes that all the runs share, and then the others with their runs' names."""
    by_message = _names_by_message(runs, notes_of)
    lines = [note for note, names in by_message.items() if not names]
    # Every import has a note on its source, which says nothing of the figures.
    source_notes = {record.source_note for _, record in runs}
    own = [(note, names) for note, names in by_message.items() if names and note not in source_notes]
    lines += [f"Note on {listing(names)}{where}: {note}" for note, names in own[:_MOST_NOTES]]
    rest = own[_MOST_NOTES:]
    if rest:
        others = dict.fromkeys(name for _, names in rest for name in names)
        lines.append(f"A leaderboard's JSON has {counted(len(rest), 'more note')}, on {listing(others)}{where}.")
    return lines
