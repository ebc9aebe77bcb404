"""A table's sentences, ids and sides, and what is odd about its rows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rteframe import InputError, Pair, files
from rteframe_builtin.readers.labels import is_label, plain_word, some_of


def sentences(table: files.Table, role: str, place: int) -> list[Any]:
    """Each row's string. A text that is a list stays a list."""
    if place in table.lacking:
        line = table.lacking[place]
        start = next((cell for cell in table.rows[table.lines.index(line)] if cell), "")
        raise InputError(
            f"{table.unit} {line}: has no {role}, as its {table.header[place]!r} is missing. It starts with "
            f"{str(start)[:40]!r}. Fill it in or remove the row; in CSV, a cell that holds a line break needs quotes."
        )
    cells = table.documents(place)
    return cells if role == "text" else [cell if isinstance(cell, str) else " ".join(cell) for cell in cells]


def ids(table: files.Table, place: int | None) -> list[str]:
    if place is None:
        return list(map(str, range(1, len(table.rows) + 1)))
    found = [cell.strip() for cell in table.column(place)]
    if "" in found:
        raise InputError(
            f"{table.unit} {table.lines[found.index('')]}: the id is empty. "
            "Fill it in, or number the rows with --reader table:id=none."
        )
    return found


def rows_of_side(table: files.Table, place: int, side: str) -> tuple[list[int], str]:
    """The rows that a split column gives to one side, and a note that says so."""
    values = list(map(plain_word, table.column(place)))
    rows = [row for row, value in enumerate(values) if (value == "test") == (side == "test")]
    if not rows:
        raise InputError(
            f"split={table.header[place]} leaves no row for the {side} side. Rows that say 'test' are tested and the "
            f"rest train, and this column has {some_of(dict.fromkeys(values))}."
        )
    said = some_of(dict.fromkeys(values[row] for row in rows))
    return rows, f"The {side} side is the {len(rows):,} of {len(values):,} rows whose {table.header[place]} is {said}."


def empty_note(pairs: Sequence[Pair], unit: str) -> list[str]:
    def is_empty(text: str | Sequence[str]) -> bool:
        return not (text if isinstance(text, str) else "".join(text)).strip()

    if lines := [pair.line for pair in pairs if is_empty(pair.text) or is_empty(pair.hypothesis)]:
        return [
            f"Rows with an empty text or hypothesis: {len(lines):,}, the first on {unit} {lines[0]}. They are kept."
        ]
    return []


def refuse_possible_header(labels: Sequence[str], named: Sequence[str]) -> None:
    """For a table read without a header, whose first label may be a title."""
    first, others = plain_word(labels[0]), set(map(plain_word, labels[1:]))
    if first in others or first in map(plain_word, named) or not any(map(str.isalpha, first)):
        return
    # As a title, `entailment` stands above another kind of label.
    other_kind = any(word in ("yes", "true") or not is_label(word) for word in others)
    if not is_label(first) or (first == "entailment" and other_kind):
        raise InputError(
            f"the first row may be a header, as no other has its label {labels[0][:30]!r}. "
            "Give the reader header=true if it is one, and header=false if it is a pair."
        )


def lone_texts(topics: Sequence[str], hypotheses: Sequence[str]) -> str | None:
    """Says so where most hypotheses have one text, which leaves a search nothing to rank."""
    sizes = Counter(zip(topics, hypotheses, strict=True))
    lone = list(sizes.values()).count(1)
    return f"{lone:,} of its {len(sizes):,} hypotheses have one text" if 2 * lone > len(sizes) else None
