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
_BEFORE_A_DOCUMENT = re.compile(r"(?<=['}])\s+(?=page_content=')")
# How LangChain prints a model's message. The group is its words, as a Python string.
_PRINTED_MESSAGE = re.compile(
    r"""(?:AIMessage\()?content=('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"),? (?:additional_kwargs|id)="""
)
# A cell that starts like this holds documents, so it is not read as prose even if it cannot be parsed.
_PRINTED_DOCUMENTS = re.compile(
    r"""
    \[ \s* \(? (Document | NodeWithScore | TextNode) \(
    | Document\(id=\w*,\s
    | \[ \s* \{ .*? ["'] (page_content | document\.content | content | text) ["']:
    """,
    re.DOTALL | re.VERBOSE,
)


class _NotTextError(Exception):
    """Says what a cell holds in place of text, and what to do if another column will not mend that."""

    def __init__(self, holds: str, way_out: str = "") -> None:
        super().__init__(holds)
        self.way_out = way_out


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
        advice = error.way_out or f"Name another column with --reader table:{role}=NAME"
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
        text = files.cell_text(cell)
        message = _PRINTED_MESSAGE.match(text)
        return files.cell_text(files.parse_cell(f"[{message[1]}]")) if message else text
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
    pieces = _BEFORE_A_DOCUMENT.split(text) if text.startswith("page_content=") else [text]
    return "\n\n".join(map(_without_metadata, pieces))


def _without_metadata(text: str) -> str:
    match = _WITH_METADATA.fullmatch(text)
    return match[match.lastindex or 0] if match else text


def _contents(item: Mapping[str, Any]) -> dict[str, Any]:
    found = {".".join(path): files.field_of(item, path) for path in _CONTENT_PATHS}
    return {field: value for field, value in found.items() if value not in (None, "")}


def _has_content_field(item: Any) -> bool:
    return isinstance(item, Mapping) and bool(item.keys() & CONTENT_FIELDS or _contents(item))


def _content(item: Mapping[str, Any]) -> Any:
    if not _has_content_field(item):
        raise _NotTextError("nested data where text is expected")
    contents = _contents(item)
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
            raise _NotTextError(
                "documents that were cut short, or printed in a form that cannot be read back",
                way_out="Write the log again as JSON Lines, with each document's words as a string",
            )
        return cell
    items = value if isinstance(value, list) else [value]
    return value if all(map(_has_content_field, items)) else cell
