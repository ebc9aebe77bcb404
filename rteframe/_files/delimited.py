"""CSV and TSV: which delimiter a file uses, and whether its quotes are quoting or text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, TypeAlias

from rteframe._base.errors import InputError
from rteframe._base.limits import FILE_BYTES
from rteframe._base.messages import counted, warn
from rteframe._files.header import HEADER_SEARCH_ROWS, Names, Row, find_header
from rteframe._files.labels import is_label_word
from rteframe._files.text import suffix_of

Quoting: TypeAlias = Literal["csv", "plain"]
DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}

_SAMPLE_CHARACTERS = 3_000_000
_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_CELL = re.compile(rf"(?<![^\t\r\n]){_QUOTED}(?![^\t\r\n])")


def _rows(text: str, path: Path, delimiter: str, quoting: Quoting, padded: bool = False) -> Iterator[Row]:
    # The text's length is checked later, with a better message than the parser's.
    csv.field_size_limit(FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting == "csv" else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=padded,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quoted cell is not closed properly ({error}). Double each quote inside "
            "a cell, or give the reader quoting=plain if quotes are ordinary text in this file."
        ) from error


def _sample(text: str, path: Path, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    quoting: Quoting = "plain" if delimiter == "\t" else "csv"
    # A fault that is real is reported when the whole file is read.
    with suppress(InputError):
        rows.extend(islice(_rows(text[:_SAMPLE_CHARACTERS], path, delimiter, quoting), HEADER_SEARCH_ROWS))
    return rows


def _choose_delimiter(text: str, path: Path, names: Names) -> str:
    """The one that reveals a header, or else splits most rows alike."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows = _sample(text, path, delimiter)
        header = find_header(rows, names)
        if header.known_names:
            return header.known_names, header.width
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return 0, max(widths.values(), default=0)

    usual = "," if suffix_of(path) == ".csv" else "\t"
    return max([usual, *DELIMITERS.values()], key=merit)


def _tab_quoting(text: str, path: Path) -> Quoting:
    """GLUE leaves quotes as text; pandas and spreadsheets quote as in CSV. A file shows which it does."""
    quoted = _QUOTED_CELL.findall(text)
    if not quoted or sum(cell.count('"') for cell in quoted) != text.count('"'):
        return "plain"
    if any(mark in cell for cell in quoted for mark in "\t\r\n"):
        plain, folded = (list(_rows(text, path, "\t", way)) for way in ("plain", "csv"))
        if len(plain) != len(folded) and len({len(cells) for _, cells in plain + folded}) == 1:
            line = next(line for line, cells in folded if re.search("[\r\n]", "".join(cells)))
            raise InputError(
                f"{path}, line {line}: a quote either opens a cell of several lines or is ordinary text. "
                "Give the reader quoting=csv or quoting=plain."
            )
        return "csv"
    # A writer quotes a cell for a reason: it holds a quote or a comma, or the header is quoted too.
    needed = any('"' in cell[1:-1] for cell in quoted) or all("," in cell for cell in quoted)
    return "csv" if needed or text.lstrip().startswith('"') else "plain"


def _rows_inside(cells: Sequence[str], delimiter: str) -> list[list[str]]:
    """The lines of a row that spans several, if each has as many cells as the whole row."""
    joined = delimiter.join(cells)
    if len(cells) < 2 or ("\n" not in joined and "\r" not in joined):
        return []
    lines = [line.split(delimiter) for line in re.split("[\r\n]", joined) if line.strip()]
    return lines if len(lines) > 1 and all(len(line) == len(cells) for line in lines) else []


def _has_label_column(lines: list[list[str]]) -> bool:
    def is_label(cell: str) -> bool:
        return bool(cell.strip()) and (cell in ("0", "1", "2") or is_label_word(cell))

    return any(all(map(is_label, column)) for column in zip(*lines, strict=True))


def _check_swallowed_rows(text: str, rows: list[Row], path: Path, delimiter: str) -> None:
    """Two stray quotes make one valid cell of all that lies between them. A document's commas can look the same."""
    suspects = {line: inside for line, cells in rows if (inside := _rows_inside(cells, delimiter))}
    if not suspects:
        return
    plain_widths = {len(cells) for _, cells in _rows(text, path, delimiter, "plain")}
    likely = [line for line, inside in suspects.items() if len(plain_widths) == 1 or _has_label_column(inside)]
    line = min(likely or suspects)
    fault = f"{path}, line {line}: a quoted cell spans {len(suspects[line])} lines that look like whole rows."
    if likely:
        raise InputError(
            f"{fault} Remove the stray quotes, or give the reader quoting=plain if quotes are ordinary text. "
            "If it is one cell, give the reader quoting=csv or save the table as JSON Lines."
        )
    others = f" So do {counted(len(suspects) - 1, 'more cell')}." if len(suspects) > 1 else ""
    warn(f"{fault}{others} It was read as one cell, as the file's other quotes are quoting.")


def read_delimited(
    text: str, path: Path, names: Names, delimiter: str | None, quoting: Quoting | None
) -> tuple[list[Row], str]:
    """The rows that are not blank, and a description of the format."""
    delimiter = DELIMITERS.get(delimiter or "", delimiter) or _choose_delimiter(text, path, names)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"delimiter= takes one character or one of {', '.join(DELIMITERS)}.")
    guessed = quoting is None
    quoting = quoting or (_tab_quoting(text, path) if delimiter == "\t" else "csv")
    # A header typed as `text, hypothesis` means that a space follows each delimiter.
    sample = _sample(text, path, delimiter)
    header = sample[find_header(sample, names).place][1] if sample else []
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    name = next((name for name, mark in DELIMITERS.items() if mark == delimiter), repr(delimiter))
    description = f"{name}-separated, {'CSV quoting' if quoting == 'csv' else 'quotes are text'}"
    rows = list(_rows(text, path, delimiter, quoting, padded))
    if guessed and quoting == "csv" and '"' in text:
        _check_swallowed_rows(text, rows, path, delimiter)
    return rows, description
