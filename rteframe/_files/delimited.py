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
from rteframe._files.header import HEADER_SEARCH_ROWS, HeaderRules, KnownNames, Match, Row, build_table, find_header
from rteframe._files.labels import is_label_word
from rteframe._files.table import Table
from rteframe._files.text import suffix_of

Quoting: TypeAlias = Literal["csv", "plain"]

_DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_SAMPLE_CHARACTERS = 3_000_000
_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_TSV_CELL = re.compile(rf"(?<![^\t\r\n]){_QUOTED}(?![^\t\r\n])")
_LINE_BREAK = re.compile("[\r\n]")


def read_delimited(text: str, path: Path, rules: HeaderRules, delimiter: str | None, quoting: Quoting | None) -> Table:
    """`delimiter` and `quoting` are found from the text where they are None."""
    delimiter = _named_delimiter(delimiter) if delimiter else _choose_delimiter(text, path, rules.names)
    quoting_is_guessed = quoting is None
    if quoting is None:
        quoting = _choose_tsv_quoting(text, path) if delimiter == "\t" else "csv"
    padded = _is_padded(text, path, delimiter, rules.names)
    rows = list(_parse_rows(text, path, delimiter, quoting, padded))
    if quoting_is_guessed and quoting == "csv" and '"' in text:
        _check_swallowed_rows(text, rows, path, delimiter)
    return build_table(path, rows, _describe_format(delimiter, quoting), rules)


def _describe_format(delimiter: str, quoting: Quoting) -> str:
    names = {character: name for name, character in _DELIMITERS.items()}
    quotes = "CSV quoting" if quoting == "csv" else "quotes are text"
    return f"{names.get(delimiter, repr(delimiter))}-separated, {quotes}"


def _parse_rows(text: str, path: Path, delimiter: str, quoting: Quoting, padded: bool = False) -> Iterator[Row]:
    """The rows that are not blank."""
    # The length of a text is checked later, with a better message than the parser's.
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


def _first_rows(text: str, path: Path, delimiter: str) -> list[Row]:
    quoting: Quoting = "plain" if delimiter == "\t" else "csv"
    rows: list[Row] = []
    # The rows before an error are kept. A real error is reported when the whole file is read.
    with suppress(InputError):
        rows.extend(islice(_parse_rows(text[:_SAMPLE_CHARACTERS], path, delimiter, quoting), HEADER_SEARCH_ROWS))
    return rows


def _named_delimiter(name: str) -> str:
    delimiter = _DELIMITERS.get(name, name)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"delimiter= takes one character or one of {', '.join(_DELIMITERS)}.")
    return delimiter


def _choose_delimiter(text: str, path: Path, names: KnownNames) -> str:
    """The one that reveals a header, or else the one that gives the most rows of one width."""

    def evidence(delimiter: str) -> tuple[Match, int]:
        rows = _first_rows(text, path, delimiter)
        header = find_header(rows, names)
        if header.match != Match.NO_NAME:
            return header.match, header.width
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return Match.NO_NAME, max(widths.values(), default=0)

    usual = "," if suffix_of(path) == ".csv" else "\t"
    return max([usual, *_DELIMITERS.values()], key=evidence)


def _is_padded(text: str, path: Path, delimiter: str, names: KnownNames) -> bool:
    """Whether a space follows each delimiter, as in a header that was typed as `text, hypothesis`."""
    rows = _first_rows(text, path, delimiter)
    if not rows:
        return False
    _, header = rows[find_header(rows, names).place]
    return len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])


def _choose_tsv_quoting(text: str, path: Path) -> Quoting:
    """Many corpora leave quotes as text, while pandas and spreadsheets quote as in CSV. A file shows which it does."""
    quoted_cells = _QUOTED_TSV_CELL.findall(text)
    quotes_in_cells = sum(cell.count('"') for cell in quoted_cells)
    if not quoted_cells or quotes_in_cells != text.count('"'):
        return "plain"
    if any(separator in cell for cell in quoted_cells for separator in "\t\r\n"):
        _refuse_ambiguous_quotes(text, path)
        return "csv"
    # A writer quotes a cell for a reason: it holds a quote or a comma, or the header is quoted too.
    has_inner_quote = any('"' in cell[1:-1] for cell in quoted_cells)
    all_have_commas = all("," in cell for cell in quoted_cells)
    header_is_quoted = text.lstrip().startswith('"')
    return "csv" if has_inner_quote or all_have_commas or header_is_quoted else "plain"


def _refuse_ambiguous_quotes(text: str, path: Path) -> None:
    """Raise where a TSV file is a well-formed table under either quoting, but with different rows."""
    as_plain = list(_parse_rows(text, path, "\t", "plain"))
    as_csv = list(_parse_rows(text, path, "\t", "csv"))
    widths = {len(cells) for _, cells in as_plain + as_csv}
    if len(as_plain) == len(as_csv) or len(widths) > 1:
        return
    line = next(line for line, cells in as_csv if _LINE_BREAK.search("".join(cells)))
    raise InputError(
        f"{path}, line {line}: a quote either opens a cell of several lines or is ordinary text. "
        "Give the reader quoting=csv or quoting=plain."
    )


def _check_swallowed_rows(text: str, rows: list[Row], path: Path, delimiter: str) -> None:
    """Two stray quotes make one valid cell of all that lies between them. A document's commas can look the same."""
    suspects = {}
    for line, cells in rows:
        inner_rows = _rows_inside(cells, delimiter)
        if inner_rows:
            suspects[line] = inner_rows
    if not suspects:
        return
    plain_widths = {len(cells) for _, cells in _parse_rows(text, path, delimiter, "plain")}
    likely = [line for line, inner_rows in suspects.items() if len(plain_widths) == 1 or _has_label_column(inner_rows)]
    first = min(likely or suspects)
    message = f"{path}, line {first}: a quoted cell spans {len(suspects[first])} lines that look like whole rows."
    if likely:
        raise InputError(
            f"{message} Remove the stray quotes, or give the reader quoting=plain if quotes are ordinary text. "
            "If it is one cell, give the reader quoting=csv or save the table as JSON Lines."
        )
    if len(suspects) > 1:
        message += f" So do {counted(len(suspects) - 1, 'more cell')}."
    warn(f"{message} It was read as one cell, as the file's other quotes are quoting.")


def _rows_inside(cells: Sequence[str], delimiter: str) -> list[list[str]]:
    """The lines of a row that spans several, if each has as many cells as the whole row."""
    joined = "".join(cells)
    if len(cells) < 2 or ("\n" not in joined and "\r" not in joined):
        return []
    # Only a cell of several lines can have swallowed rows. In the others, a delimiter is text.
    joined = delimiter.join(cell if _LINE_BREAK.search(cell) else cell.replace(delimiter, " ") for cell in cells)
    lines = [line.split(delimiter) for line in _LINE_BREAK.split(joined) if line.strip()]
    if len(lines) > 1 and all(len(line) == len(cells) for line in lines):
        return lines
    return []


def _has_label_column(rows: list[list[str]]) -> bool:
    def is_label(cell: str) -> bool:
        return bool(cell.strip()) and (cell in ("0", "1", "2") or is_label_word(cell))

    return any(all(map(is_label, column)) for column in zip(*rows, strict=True))
