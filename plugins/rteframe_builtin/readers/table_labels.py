"""What a table's label column means. Integers are never guessed at."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from rteframe import InputError, files

_SHOWN = 15
# Labels that are missing, as pandas, R and spreadsheets write them.
_MISSING = {"nan", "na", "n/a", "#n/a", "null"}


def _key(word: str) -> str:
    word = word.strip().lower()
    whole, _, decimals = word.replace(",", ".").partition(".")
    return whole if whole.lstrip("-").isdecimal() and not decimals.strip("0") else word


def _usual(word: str) -> bool | KeyError | None:
    try:
        return None if word in _MISSING else files.parse_label(word)
    except KeyError as unknown:
        return unknown


def read_labels(table: files.Table, place: int, positive: Sequence[str]) -> tuple[list[bool | None], str, list[str]]:
    """Each row's label, a description of how the column was understood, and notes for the results."""
    cells = table.column(place)
    counts = Counter(cells)
    names = table.class_names.get(table.header[place], [])
    spelt = {str(number): _key(name) for number, name in enumerate(names)}
    words = {cell: spelt.get(_key(cell), _key(cell)) for cell in counts}
    meanings = {cell: _usual(word) for cell, word in words.items()}
    notes = files.folding_note(words.values())
    if positive:
        wanted = set(map(_key, positive))
        for cell, word in words.items():
            # A class is named by its name or, failing that, by its number.
            named = word in wanted or _key(cell) in wanted.difference(spelt.values())
            # Beside 1, a -1 is the other class unless there is a third.
            other_class = word == "-1" and set(words.values()) - {""} <= {"-1", *wanted} and wanted == {"1"}
            meanings[cell] = named or (None if meanings[cell] is None and not other_class else False)
        if True not in meanings.values() and False in meanings.values():
            notes.append(
                f"No row has the label {' or '.join(positive)} of positive=; the labels are {some_of(counts)}."
            )
        elif len(negative := sorted({words[cell] for cell, meaning in meanings.items() if meaning is False})) > 1:
            notes.append(f"These labels all count as negative: {some_of(negative)}.")
            if all(map(str.isdecimal, negative)):
                notes += files.folding_note(["contradiction"])
    elif unknown := [cell for cell, meaning in meanings.items() if isinstance(meaning, KeyError)]:
        raise InputError(_refusal(table, place, unknown, table.lines[cells.index(unknown[0])]))
    settled = {cell: meaning for cell, meaning in meanings.items() if not isinstance(meaning, KeyError)}
    described = "; ".join(
        f"{name}: {some_of(listed)}"
        for name, meaning in (("positive", True), ("negative", False), ("unlabelled", None))
        if (listed := [cell for cell in counts if settled[cell] is meaning])
    )
    return list(map(settled.__getitem__, cells)), described, notes


def some_of(cells: Iterable[str]) -> str:
    """The first few cells, for a message."""
    shown = [repr(cell[:30]) for cell in islice(cells, _SHOWN + 1)]
    return ", ".join([*shown[:_SHOWN], "..."] if len(shown) > _SHOWN else shown)


def _refusal(table: files.Table, place: int, unknown: list[str], line: int) -> str:
    column = table.header[place]
    if all(_key(cell).isdecimal() for cell in unknown):
        return (
            f"the labels in column {column!r} are integers ({some_of(unknown)}), and corpora disagree on which means "
            "entailment: 0 in Hugging Face's GLUE and SNLI, 1 in most others. "
            "Say which with --reader table:positive=0 or --reader table:positive=1."
        )
    return (
        f"{table.unit} {line}: unknown label in column {column!r}: {some_of(unknown)}. Correct it, or name the "
        "labels that mean entailment with --reader table:positive=LABEL+LABEL."
    )
