"""Documents that hold data, as JSON or CSV, read as fields with their names."""

import csv
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rteframe_builtin.claims.sentences import Span, trimmed

_JSON_TOKEN = r'(?s)"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s,:{}\[\]"]+'
_LONGEST_COLUMN_NAME = 4
_WORDS_FOR = {"true": "yes", "false": "no", "null": "unknown"}


class Field(NamedTuple):
    """A value of a JSON document. Its span takes in its key."""

    span: Span
    name: str
    value: str
    # Where the value stands, without any quotes.
    value_span: Span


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
            self._value(token, token.start(), [], self._new_record())

    def _new_record(self) -> list[Field]:
        self.records.append([])
        return self.records[-1]

    def _value(self, token: re.Match[str], start: int, path: list[str], record: list[Field]) -> None:
        if token[0] == "{":
            for key in self._until("}"):
                name = spaced(json.loads(key[0], strict=False))
                self._value(next(self._tokens), key.start(), [*path[-1:], name], record)
        elif token[0] == "[":
            for item in self._until("]"):
                if item[0] == "{":
                    self._value(item, item.start(), [], self._new_record())
                else:
                    self._value(item, item.start(), path, record)
        elif token[0].startswith('"'):
            inside = Span(token.start() + 1, token.end() - 1)
            record.append(Field(Span(start, token.end()), " ".join(path), json.loads(token[0], strict=False), inside))
        else:
            value = _WORDS_FOR.get(token[0], token[0])
            record.append(Field(Span(start, token.end()), " ".join(path), value, Span(*token.span())))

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


def csv_rows(document: str) -> list[Row]:
    """The rows, where every line has as many cells as a first line that looks like a header."""
    lines = [trimmed(document, *found.span()) for found in re.finditer(r"[^\r\n]*\S[^\r\n]*", document)]
    if len(lines) < 2:
        return []
    first = lines[0].of(document)
    delimiter = max("\t;,|", key=first.count)
    # Prose has a space after its commas.
    if delimiter not in first or re.search(r"[,;] |[.!?:]\Z|^\|", first):
        return []
    try:
        header, *rows = [next(csv.reader([line.of(document)], delimiter=delimiter)) for line in lines]
    except csv.Error:
        return []
    is_header = all(len(name.split()) <= _LONGEST_COLUMN_NAME and not name.strip().isdigit() for name in header)
    if not is_header or any(len(row) != len(header) for row in rows) or re.fullmatch(r"[-|: ]+", lines[1].of(document)):
        return []
    names = [spaced(name) for name in header]
    return [Row(line, list(zip(names, row, strict=True))) for line, row in zip(lines[1:], rows, strict=True)]
