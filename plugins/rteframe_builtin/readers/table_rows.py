"""A table's sentences, ids and sides, and what is odd about its rows."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from rteframe import InputError, Pair, files
from rteframe_builtin.readers import table_cells
from rteframe_builtin.readers.labels import is_label, some_of
from rteframe_builtin.readers.table_columns import has_columns
from rteframe_builtin.readers.table_names import DEEPEVAL_DATASET


def texts(table: files.Table, place: int) -> list[str | list[str]]:
    """Each row's text, or its list of documents."""
    _refuse_short_lines(table, "text", place)
    is_context = files.column_key(table.header[place]) in ("retrievalcontext", "context")
    joined_by_bars = is_context and has_columns(table, DEEPEVAL_DATASET)
    return table_cells.documents(table, place, "|" if joined_by_bars else None)


def hypotheses(table: files.Table, place: int) -> list[str]:
    _refuse_short_lines(table, "hypothesis", place)
    return table_cells.sentences(table, "hypothesis", place)


def questions(table: files.Table, place: int | None) -> list[str]:
    return [""] * len(table.rows) if place is None else table_cells.sentences(table, "question", place)


def _refuse_short_lines(table: files.Table, role: str, place: int) -> None:
    """A line that ends early may be half of a row. A record that lacks a field is whole: tools leave out nulls."""
    if table.has_named_cells or place not in table.lacking:
        return
    line = table.lacking[place]
    row = table.rows[table.lines.index(line)]
    start = next((cell for cell in row if cell), "")
    raise InputError(
        f"{table.unit} {line}: has no {role}, as its {table.header[place]!r} is missing. It starts with "
        f"{str(start)[:40]!r}. Fill it in or remove the row; in CSV, a cell that holds a line break needs quotes."
    )


def one_for_each_answer(table: files.Table, places: Mapping[str, int]) -> files.Table | None:
    """A table with a row for each answer, where some rows have several. Otherwise None."""
    place = places["hypothesis"]
    if not any(isinstance(cell, list | tuple) and len(cell) > 1 for cell in table.values(place)):
        return None
    exploded = table.explode(place)
    if len(exploded.rows) == len(table.rows):
        return None
    column = table.header[place]
    label = places.get("label")
    if label is not None and not _share_a_list(table, label, exploded):
        raise InputError(
            f"column {column!r} holds several answers in a row, and {table.header[label]!r} does not give each its "
            "own label. Put a label beside each answer and name it with --reader table:label=PATH, or leave the "
            "labels out with label=none. If the items are the sentences of one answer, join them first."
        )
    note = f"Each answer in {column} is a pair of its own, so there are {len(exploded.rows):,} pairs."
    exploded.notes = [*exploded.notes, note]
    return exploded


def _share_a_list(table: files.Table, place: int, exploded: files.Table) -> bool:
    """Whether a column is empty, or is a field that has a value for each of the exploded rows."""
    if all(row[place] in (None, "") for row in table.rows):
        return True
    outer, keys = table.origin(place)
    is_list_here = any(isinstance(row[place], list) for row in table.rows)
    return is_list_here and not any(isinstance(files.field_of(row[outer], keys), list) for row in exploded.rows)


def ids(table: files.Table, place: int | None) -> list[str]:
    """Each row's id, or its number where the table has no id column."""
    if place is None:
        return list(map(str, range(1, len(table.rows) + 1)))
    found = [cell.strip() for cell in table_cells.plain(table, "id", place)]
    if "" in found:
        raise InputError(
            f"{table.unit} {table.lines[found.index('')]}: the id is empty. "
            "Fill it in, or number the rows with --reader table:id=none."
        )
    return found


def groups(table: files.Table, place: int | None) -> Sequence[str | None]:
    if place is None:
        return [None] * len(table.rows)
    return [cell.strip() or "(none)" for cell in table_cells.plain(table, "group", place)]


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
            f"split={column} leaves no row for the {side} set. Rows that say 'test' are tested and the "
            f"rest train, and this column has {some_of(dict.fromkeys(splits))}."
        )
    taken = some_of(dict.fromkeys(splits[row] for row in rows))
    return rows, f"The {side} set is the {len(rows):,} of {len(splits):,} rows whose {column} is {taken}."


def _is_empty(text: str | Sequence[str]) -> bool:
    joined = text if isinstance(text, str) else "".join(text)
    return not joined.strip()


def empty_rows_notes(pairs: Sequence[Pair], unit: str) -> list[str]:
    lines_with = {
        "no documents or an empty text": [pair.line for pair in pairs if _is_empty(pair.text)],
        "an empty hypothesis": [pair.line for pair in pairs if _is_empty(pair.hypothesis)],
    }
    return [
        f"Rows with {lack}: {len(lines):,}, the first on {unit} {lines[0]}. They are kept."
        for lack, lines in lines_with.items()
        if lines
    ]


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
