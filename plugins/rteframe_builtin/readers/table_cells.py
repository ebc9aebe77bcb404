"""The words in a cell that holds documents, an answer or a question. Metadata is left behind."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from rteframe import InputError, files
from rteframe_builtin.readers.labels import some_of
from rteframe_builtin.readers.table_names import CONTENT_FIELDS

_T = TypeVar("_T")
_CONTENT_PATHS = [field.split(".") for field in CONTENT_FIELDS]
# How LangChain and DeepEval write a document and its metadata as one string. The group that matches has the words.
_WITH_METADATA = re.compile(
    r"page_content='(.*?)' metadata=\{.*|page_content='(.*)'|deepeval_source=.*?,deepeval_context=(.*)", re.DOTALL
)
# A cell that starts like this holds documents, so it is not read as prose even if it cannot be parsed.
_PRINTED_DOCUMENTS = re.compile(
    r"""\[\s*Document\(|Document\(id=\w*, |\[\s*\{.*?["'](page_content|document\.content|content|text)["']:""",
    re.DOTALL,
)


class _NotTextError(Exception):
    """Says what a cell holds in place of text."""


def documents(table: files.Table, place: int, separator: str | None) -> list[str | list[str]]:
    """Each row's text, or its list of documents. `separator` is what the file's writer joined documents with."""

    def read(cell: Any) -> str | list[str]:
        if separator and isinstance(cell, str):
            cell = [piece for piece in cell.split(separator) if piece.strip()]
        cell = _parsed_documents(cell)
        if isinstance(cell, list | tuple):
            return [_document(_parsed_documents(item)) for item in cell]
        return _document(cell)

    return _read_cells(table, "text", place, table.values(place), read)


def sentences(table: files.Table, role: str, place: int) -> list[str]:
    """Each row's hypothesis or question."""
    return _read_cells(table, role, place, table.values(place), _sentence)


def holds_sentences(table: files.Table, place: int) -> bool:
    try:
        sentences(table, "question", place)
    except InputError:
        return False
    return True


def plain(table: files.Table, role: str, place: int) -> list[str]:
    """Each row's label, id or group."""
    return _read_cells(table, role, place, [row[place] for row in table.rows], _plain)


def _read_cells(table: files.Table, role: str, place: int, cells: list[Any], read: Callable[[Any], _T]) -> list[_T]:
    values: list[_T] = []
    try:
        for cell in cells:
            values.append(read(cell))
    except _NotTextError as error:
        advice = f"Name another column with --reader table:{role}=NAME"
        fields = table.fields(place)
        if fields:
            advice += f", or a field with {role}={table.header[place]}.FIELD: {some_of(fields)}"
        raise InputError(f"{table.where(len(values), place)}: holds {error}. {advice}.") from None
    return values


def _plain(cell: Any) -> str:
    try:
        return files.cell_text(cell)
    except InputError:
        raise _NotTextError("nested data where text is expected") from None


def _sentence(cell: Any) -> str:
    if isinstance(cell, Mapping):
        return _sentence(_content(cell))
    if not isinstance(cell, list | tuple):
        return files.cell_text(cell)
    words = files.text_of_parts(cell)
    if words is not None and (words or len(cell) != 1):
        return words
    if len(cell) > 1:
        raise _NotTextError(f"a list of {len(cell):,} items, which are never joined into one")
    return _sentence(cell[0])


def _document(item: Any) -> str:
    if isinstance(item, Mapping):
        content = _content(item)
        return files.text_of_parts(content) or _plain(content)
    if isinstance(item, list | tuple):
        raise _NotTextError("nested data where text is expected")
    text = files.cell_text(item)
    match = _WITH_METADATA.fullmatch(text)
    return match[match.lastindex or 0] if match else text


def _contents(item: Mapping[str, Any]) -> dict[str, Any]:
    found = {".".join(path): files.field_of(item, path) for path in _CONTENT_PATHS}
    return {field: value for field, value in found.items() if value not in (None, "")}


def _content(item: Mapping[str, Any]) -> Any:
    contents = _contents(item)
    if not contents and item.keys().isdisjoint(CONTENT_FIELDS):
        raise _NotTextError("nested data where text is expected")
    first, *others = contents.values() or [None]
    if any(other != first for other in others):
        raise _NotTextError(f"an object whose fields {some_of(contents)} could each be its words")
    return first


def _parsed_documents(cell: Any) -> Any:
    """The documents that a string spells out. Any other JSON stays text, as a record can itself be the evidence."""
    if not isinstance(cell, str):
        return cell
    value = files.parse_cell(cell)
    if isinstance(value, str):
        if _PRINTED_DOCUMENTS.match(cell):
            raise _NotTextError("documents that were cut short, or printed in a form that cannot be read back")
        return cell
    items = value if isinstance(value, list) else [value]
    return value if all(isinstance(item, Mapping) and _contents(item) for item in items) else cell
