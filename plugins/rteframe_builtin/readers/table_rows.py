"""A table's sentences, ids and sides, and what is odd about its rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from rteframe import InputError, Pair, files
from rteframe_builtin.readers.labels import is_label, some_of


def sentences(table: files.Table, role: str, place: int) -> list[Any]:
    """Each row's text or hypothesis. A text that is a list stays a list."""
    if place in table.lacking:
        line = table.lacking[place]
        row = table.rows[table.lines.index(line)]
        start = next((cell for cell in row if cell), "")
        raise InputError(
            f"{table.unit} {line}: has no {role}, as its {table.header[place]!r} is missing. It starts with "
            f"{str(start)[:40]!r}. Fill it in or remove the row; in CSV, a cell that holds a line break needs quotes."
        )
    cells = table.documents(place)
    if role == "text":
        return cells
    return [cell if isinstance(cell, str) else " ".join(cell) for cell in cells]


def ids(table: files.Table, place: int | None) -> list[str]:
    """Each row's id, or its number where the table has no id column."""
    if place is None:
        return list(map(str, range(1, len(table.rows) + 1)))
    found = [cell.strip() for cell in table.column(place)]
    if "" in found:
        raise InputError(
            f"{table.unit} {table.lines[found.index('')]}: the id is empty. "
            "Fill it in, or number the rows with --reader table:id=none."
        )
    return found


def groups(table: files.Table, place: int | None) -> Sequence[str | None]:
    if place is None:
        return [None] * len(table.rows)
    return [cell.strip() or "(none)" for cell in table.column(place)]


def meta(table: files.Table) -> Sequence[dict[str, str] | None]:
    """What scorers may read beside the sentences, which is only RTE's `length`."""
    place = table.find("length")
    if place is None:
        return [None] * len(table.rows)
    return [{"length": cell} for cell in table.column(place)]


def rows_of_side(table: files.Table, place: int, side: str) -> tuple[list[int], str]:
    """The rows that a split column gives to one side, and a note that says so."""
    column = table.header[place]
    splits = list(map(files.normalise_label, table.column(place)))
    rows = [row for row, split in enumerate(splits) if (split == "test") == (side == "test")]
    if not rows:
        raise InputError(
            f"split={column} leaves no row for the {side} side. Rows that say 'test' are tested and the "
            f"rest train, and this column has {some_of(dict.fromkeys(splits))}."
        )
    taken = some_of(dict.fromkeys(splits[row] for row in rows))
    return rows, f"The {side} side is the {len(rows):,} of {len(splits):,} rows whose {column} is {taken}."


def _is_empty(text: str | Sequence[str]) -> bool:
    joined = text if isinstance(text, str) else "".join(text)
    return not joined.strip()


def empty_rows_note(pairs: Sequence[Pair], unit: str) -> list[str]:
    lines = [pair.line for pair in pairs if _is_empty(pair.text) or _is_empty(pair.hypothesis)]
    if not lines:
        return []
    return [f"Rows with an empty text or hypothesis: {len(lines):,}, the first on {unit} {lines[0]}. They are kept."]


def refuse_possible_header(labels: Sequence[str], named_labels: Collection[str]) -> None:
    """For a table that was read without a header: raise where its first label may be a column's name."""
    first, *rest = map(files.normalise_label, labels)
    others = set(rest)
    if first in others or first in named_labels or not any(map(str.isalpha, first)):
        return
    # As a column's name, `entailment` stands above another kind of label.
    other_kind = any(word in ("yes", "true") or not is_label(word) for word in others)
    if not is_label(first) or (first == "entailment" and other_kind):
        raise InputError(
            f"the first row may be a header, as no other has its label {labels[0][:30]!r}. "
            "Give the reader header=true if it is one, and header=false if it is a pair."
        )


def nothing_to_rank(topics: Sequence[str], hypotheses: Sequence[str]) -> str | None:
    """Where most hypotheses have one text, a search has nothing to rank. This gives that reason, or else None."""
    text_counts = Counter(zip(topics, hypotheses, strict=True))
    with_one_text = list(text_counts.values()).count(1)
    if with_one_text <= len(text_counts) / 2:
        return None
    return f"{with_one_text:,} of its {len(text_counts):,} hypotheses have one text"
