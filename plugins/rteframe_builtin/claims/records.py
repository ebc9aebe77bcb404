"""Documents that hold data, as JSON or CSV, read as fields with their names."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from rteframe_builtin.claims.sentences import Span, trimmed

_JSON_TOKEN = r'(?s)"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s,:{}\[\]"]+'
# One character of a JSON string, however it is escaped.
_JSON_CHARACTER = r"(?s)\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|."
_LONGEST_COLUMN_NAME = 4
_WORDS_FOR = {"true": "yes", "false": "no", "null": "unknown"}


class Field(NamedTuple):
    """A value of a JSON document. Its span takes in its key."""

    span: Span
    # The keys that lead to it.
    path: tuple[str, ...]
    value: str
    # Where the value stands, without any quotes.
    value_span: Span

    @property
    def name(self) -> str:
        return " ".join(self.path[-2:])

    def places(self, document: str) -> list[int]:
        """Where each character of the value starts in the document, and where the last one ends."""
        starts = [found.start() for found in re.compile(_JSON_CHARACTER).finditer(document, *self.value_span)]
        return [*starts, self.value_span.end]


class Row(NamedTuple):
    span: Span
    cells: list[tuple[str, str]]


def spaced(name: str) -> str:
    """A key as words: `order_id` and `OrderId` are both "order id"."""
    name = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", name).replace("_", " ")
    return name.strip()


class _JsonReader:
    """Walks a valid JSON text by its tokens, since a parser's result has no places."""

    def __init__(self, document: str) -> None:
        self._tokens = re.finditer(_JSON_TOKEN, document)
        self.records: list[list[Field]] = []

    def read(self) -> None:
        for token in self._tokens:
            self._value(token, token.start(), (), self._new_record())

    def _new_record(self) -> list[Field]:
        self.records.append([])
        return self.records[-1]

    def _value(self, token: re.Match[str], start: int, path: tuple[str, ...], record: list[Field]) -> None:
        if token[0] == "{":
            self._object(path, record)
        elif token[0] == "[":
            self._list(path, record)
        elif token[0].startswith('"'):
            inside = Span(token.start() + 1, token.end() - 1)
            record.append(Field(Span(start, token.end()), path, json.loads(token[0], strict=False), inside))
        else:
            value = _WORDS_FOR.get(token[0], token[0])
            record.append(Field(Span(start, token.end()), path, value, Span(*token.span())))

    def _object(self, path: tuple[str, ...], record: list[Field]) -> None:
        """Objects within it that have the same keys describe rival things, so each is a record of its own."""
        members = []
        for key in self._until("}"):
            fields: list[Field] = []
            self._value(next(self._tokens), key.start(), (*path, spaced(json.loads(key[0], strict=False))), fields)
            inner_keys = frozenset(field.path[len(path) + 1 :] for field in fields) - {()}
            members.append((inner_keys, fields))
        counts = Counter(inner_keys for inner_keys, _ in members)
        for inner_keys, fields in members:
            if inner_keys and counts[inner_keys] > 1:
                self.records.append(fields)
            else:
                record.extend(fields)

    def _list(self, path: tuple[str, ...], record: list[Field]) -> None:
        for item in self._until("]"):
            if item[0] == "{":
                self._value(item, item.start(), (), self._new_record())
            elif item[0] == "[" or item[0].endswith('."'):
                # A row of values, or a text.
                self._value(item, item.start(), path, self._new_record())
            else:
                self._value(item, item.start(), path, record)

    def _until(self, closing: str) -> Iterator[re.Match[str]]:
        for token in self._tokens:
            if token[0] == closing:
                return
            yield token


def _parsed(document: str) -> list[Any]:
    """The values of a JSON text, or of JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    values = []
    place = 0
    while found := re.compile(r"\S").search(document, place):
        value, place = decoder.raw_decode(document, found.start())
        values.append(value)
    return values


def json_records(document: str) -> list[list[Field]]:
    """The fields of each object, where the document is JSON. An object within a list is a record of its own."""
    if not re.match(r"\s*[{\[]", document):
        return []
    reader = _JsonReader(document)
    try:
        _parsed(document)
        reader.read()
    except (ValueError, RecursionError):
        return []
    return [record for record in reader.records if record]


def _csv_records(document: str, lines: list[Span], delimiter: str) -> Iterator[tuple[Span, list[str]]]:
    """Each record's place and cells. A quoted cell may run over several lines."""
    reader = csv.reader((line.of(document) + "\n" for line in lines), delimiter=delimiter)
    first = 0
    for cells in reader:
        span = trimmed(document, lines[first].start, lines[reader.line_num - 1].end)
        yield span, [" ".join(cell.split()) for cell in cells]
        first = reader.line_num


def csv_rows(document: str) -> list[Row]:
    """The rows, where each has as many cells as a first line that looks like a header."""
    lines = [Span(*found.span()) for found in re.finditer(r"[^\r\n]+", document) if found[0].strip()]
    if len(lines) < 2:
        return []
    first, second = (line.of(document).strip() for line in lines[:2])
    delimiter = max("\t;,|", key=first.count)
    # Prose has a space after its commas, and a Markdown table has a rule below its header.
    if delimiter not in first or re.search(r"[,;] |[.!?:]\Z|^\|", first) or re.fullmatch(r"[-|: ]+", second):
        return []
    try:
        (_, header), *rows = _csv_records(document, lines, delimiter)
    except csv.Error:
        return []
    is_header = all(len(name.split()) <= _LONGEST_COLUMN_NAME and not name.isdigit() for name in header)
    if not is_header or any(len(cells) != len(header) for _, cells in rows):
        return []
    names = [spaced(name) for name in header]
    return [Row(span, list(zip(names, cells, strict=True))) for span, cells in rows]
