"""The base of every result: it prints itself, displays in a notebook, and is written in any format."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from rteframe._base.errors import InputError
from rteframe._base.inputs import refuse_overwrite
from rteframe._base.messages import suggestion
from rteframe._files.writing import check_output, delimited_lines, json_array, json_text, write_text
from rteframe._reports.blocks import Block
from rteframe._reports.formats.html import render_template

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

FORMATS = ("table", "json", "jsonl", "csv", "tsv", "markdown", "latex", "html")
SCREEN_ROWS = 100
_SUFFIXES = {"md": "markdown", "tex": "latex", "htm": "html", "xml": "tac", "ndjson": "jsonl", "txt": "table"}


def choose_format(format: str | None, output: Path | None, formats: Sequence[str] = FORMATS) -> str:
    """The format named, or else the one that the output's name implies."""
    if format is None and output is not None:
        suffix = output.suffix.lower().lstrip(".")
        if (format := _SUFFIXES.get(suffix, suffix)) not in formats:
            raise InputError(
                f"{output}: the name does not say which format to write. Add --format: {', '.join(formats)}."
            )
    if format is not None and format not in formats:
        raise InputError(f"there is no format {format!r} here. {suggestion(format, formats)}")
    return format or "table"


def screen_note(total: int, noun: str, shown: int = SCREEN_ROWS) -> list[str]:
    if total <= shown:
        return []
    return [f"These are the first {shown} of {total:,} {noun}. For all, use --output FILE.csv or --format."]


def flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


def flat_slice(figures: Mapping[str, Any]) -> dict[str, Any]:
    """A slice's figures as a row, with its interval in two columns."""
    low, high = figures["interval"] or (None, None)
    return {key: value for key, value in figures.items() if key != "interval"} | {"low": low, "high": high}


class Report:
    _formats: ClassVar[Sequence[str]] = FORMATS
    # The files that the result was made from, which `save` never overwrites.
    _inputs: Sequence[str | Path] = ()

    def _blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def _json(self) -> Mapping[str, Any] | Iterable[Mapping[str, Any]]:
        raise NotImplementedError

    def _records(self) -> Iterable[Mapping[str, Any]]:
        value = self._json()
        return map(flatten, [value] if isinstance(value, Mapping) else value)

    def _page(self) -> str:
        return render_template("page.html", title="rteframe", blocks=self._blocks())

    def to_json(self) -> Any:
        """What `--format json` prints, as Python values."""
        value = self._json()
        return dict(value) if isinstance(value, Mapping) else list(value)

    def records(self) -> list[dict[str, Any]]:
        """Flat rows, ready for `pandas.DataFrame`."""
        return list(map(dict, self._records()))

    def render(self, format: str = "table") -> str:
        """The result as text in one of the command line's formats."""
        return "".join(self._pieces(choose_format(format, None, self._formats)))

    def save(self, path: str | Path, format: str | None = None) -> None:
        """Write a file, whole or not at all. The format follows from the name unless it is given."""
        check_output(Path(path))
        refuse_overwrite(Path(path), self._inputs)
        write_text(Path(path), self._pieces(choose_format(format, Path(path), self._formats)))

    def _pieces(self, format: str) -> Iterator[str]:
        if format == "json":
            value = self._json()
            yield from [json_text(value, 2), "\n"] if isinstance(value, Mapping) else json_array(value)
        elif format == "jsonl":
            yield from (json_text(record) + "\n" for record in self._records())
        elif format in ("csv", "tsv"):
            yield from self._delimited("," if format == "csv" else "\t")
        elif format == "html":
            yield self._page()
        elif format == "table":
            from rich.console import Console

            Console(file=(buffer := io.StringIO()), width=80, color_system=None, force_jupyter=False).print(self)
            yield "".join(line.rstrip() + "\n" for line in buffer.getvalue().splitlines())
        else:
            from rteframe._reports.formats import markup

            yield (markup.markdown if format == "markdown" else markup.latex)(self._blocks())

    def _delimited(self, delimiter: str) -> Iterator[str]:
        records = self._records()
        rest = iter(records)
        # A list may mix records of several shapes; a stream, which may be long, has one.
        ahead = list(islice(rest, None if isinstance(records, list) else 1))
        header = list(dict.fromkeys(key for record in ahead for key in record))
        rows = (list(map(record.get, header)) for record in chain(ahead, rest))
        return delimited_lines(header, rows, delimiter) if header else iter(())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from rteframe._reports.formats.terminal import renderables

        return renderables(self._blocks(), console)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return render_template("fragment.html", blocks=self._blocks())


R = TypeVar("R", bound=Report)


def with_inputs(report: R, paths: Iterable[str | Path]) -> R:
    """The same report, which now also refuses to be saved over these files."""
    report._inputs = [*report._inputs, *paths]  # noqa: SLF001
    return report


class Overview(Report):
    """A result that is only ever shown."""

    def __init__(
        self,
        blocks: Sequence[Block],
        value: Mapping[str, Any] | Sequence[Mapping[str, Any]],
        inputs: Sequence[Any] = (),
    ) -> None:
        self._shown, self._value, self._inputs = blocks, value, inputs

    def _blocks(self) -> Sequence[Block]:
        return self._shown

    def _json(self) -> Mapping[str, Any] | Sequence[Mapping[str, Any]]:
        return self._value

    def _records(self) -> list[dict[str, Any]]:
        return [dict(record) for record in super()._records()]
