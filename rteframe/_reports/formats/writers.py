"""The output formats. To add one, write a function from `Content` to pieces of text, and enter it in `WRITERS`.

`--format`, `--output`, `render` and `save` then know it. The command line reads the table for its help, so each
function imports what it needs itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion

if TYPE_CHECKING:
    from rteframe._data.decisions import Decisions
    from rteframe._reports.blocks import Block


class Content(NamedTuple):
    """The forms in which a report offers itself. Each is a function, so that only the wanted one is worked out."""

    # Tables and paragraphs, for people to read.
    blocks: Callable[[], Sequence[Block]]
    # One nested object, or a stream of them.
    json: Callable[[], Mapping[str, Any] | Iterable[Mapping[str, Any]]]
    # Flat rows.
    records: Callable[[], Iterable[Mapping[str, Any]]]
    # A whole HTML page.
    page: Callable[[], str]
    # A system's decisions, and its name. Only predictions have them.
    predictions: tuple[Decisions, str] | None = None
    # The text of an experiment file, given where it goes. Only runs and leaderboards have one.
    experiment: Callable[[Path | None], str] | None = None
    # The file that is being written, if any.
    destination: Path | None = None


class Writer(NamedTuple):
    write: Callable[[Content], Iterable[str]]
    # The endings of file names that imply the format, besides its own name.
    suffixes: Sequence[str] = ()
    # The field of `Content` that it needs, where only some reports have that.
    needs: str | None = None


def _table(content: Content) -> Iterator[str]:
    from rteframe._reports.formats import terminal

    yield terminal.plain_text(content.blocks())


def _json(content: Content) -> Iterable[str]:
    from rteframe._files.writing import json_array, json_text

    value = content.json()
    return [json_text(value, 2), "\n"] if isinstance(value, Mapping) else json_array(value)


def _json_lines(content: Content) -> Iterator[str]:
    from rteframe._files.writing import json_text

    for record in content.records():
        yield json_text(record) + "\n"


def _delimited(delimiter: str, content: Content) -> Iterator[str]:
    from rteframe._files.writing import delimited_lines

    records = content.records()
    # A list may mix records of several shapes. A stream, which may be long, has the shape of its first.
    rest = iter(records)
    first_records = list(islice(rest, None if isinstance(records, list) else 1))
    header = list(dict.fromkeys(key for record in first_records for key in record))
    if header:
        rows = ([record.get(key) for key in header] for record in chain(first_records, rest))
        yield from delimited_lines(header, rows, delimiter)


def _markdown(content: Content) -> Iterator[str]:
    from rteframe._reports.formats import markdown

    yield markdown.document(content.blocks())


def _latex(content: Content) -> Iterator[str]:
    from rteframe._reports.formats import latex

    yield latex.document(content.blocks(), content.destination.stem if content.destination else None)


def _html(content: Content) -> Iterator[str]:
    yield content.page()


def _exchange(format: str, content: Content) -> Iterator[str]:
    from rteframe._data.exchange import exchange_lines

    assert content.predictions is not None
    return exchange_lines(format, *content.predictions)


def _experiment(content: Content) -> Iterator[str]:
    assert content.experiment is not None
    yield content.experiment(content.destination)


WRITERS = {
    "table": Writer(_table, ["txt"]),
    "json": Writer(_json),
    "jsonl": Writer(_json_lines, ["ndjson"]),
    "csv": Writer(partial(_delimited, ",")),
    "tsv": Writer(partial(_delimited, "\t")),
    "markdown": Writer(_markdown, ["md"]),
    "latex": Writer(_latex, ["tex"]),
    "html": Writer(_html, ["htm"]),
    "rte": Writer(partial(_exchange, "rte"), needs="predictions"),
    "tac": Writer(partial(_exchange, "tac"), ["xml"], needs="predictions"),
    "trec": Writer(partial(_exchange, "trec"), needs="predictions"),
    "qrels": Writer(partial(_exchange, "qrels"), needs="predictions"),
    "toml": Writer(_experiment, needs="experiment"),
}


def formats_with(field: str | None) -> tuple[str, ...]:
    """The formats of a report whose `Content` has this optional field."""
    return tuple(name for name, writer in WRITERS.items() if writer.needs in (None, field))


# Those that every report has.
FORMATS = formats_with(None)


def choose_format(format: str | None, output: Path | None, formats: Sequence[str] = FORMATS) -> str:
    """Of `formats`, the one that is named, or else the one that the output's name implies."""
    if format is not None:
        if format not in formats:
            raise InputError(f"there is no format {format!r} here. {suggestion(format, formats)}")
        return format
    if output is None:
        return "table"
    suffix = output.suffix.lower().lstrip(".")
    for name in formats:
        if suffix == name or suffix in WRITERS[name].suffixes:
            return name
    raise InputError(f"{output}: the name does not say which format to write. Add --format: {', '.join(formats)}.")
