"""The base class of every result."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from rteframe._base.errors import ResourceError
from rteframe._base.inputs import refuse_overwrite
from rteframe._files.writing import check_output, write_text
from rteframe._reports.blocks import Block
from rteframe._reports.formats.html import render_template
from rteframe._reports.formats.writers import FORMATS, WRITERS, Content, choose_format

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

SCREEN_ROWS = 100


def screen_note(total: int, noun: str, shown: int = SCREEN_ROWS) -> list[str]:
    if total <= shown:
        return []
    return [f"These are the first {shown} of {total:,} {noun}. For all, use --output FILE.csv or --format."]


def flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested object as one row, with keys such as `test.pairs`."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def flat_slice(figures: Mapping[str, Any]) -> dict[str, Any]:
    """A slice's figures as a row, with its interval in two columns."""
    low, high = figures["interval"] or (None, None)
    return {key: value for key, value in figures.items() if key != "interval"} | {"low": low, "high": high}


class Report:
    """A result that prints itself, displays in a notebook, and can be saved in any output format."""

    # A subclass gives `_blocks` and `_json`, and may give `_records` and `_page`. `Content` says what each is for.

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
        """Flat rows, as `--format csv` has them."""
        return list(map(dict, self._records()))

    def to_pandas(self) -> Any:
        """The `records` as a `pandas.DataFrame`. It needs pandas, which rteframe does not install."""
        try:
            pandas = importlib.import_module("pandas")
        except ImportError as error:
            raise ResourceError("to_pandas() needs pandas. Run: pip install pandas") from error
        return pandas.DataFrame(self.records())

    def render(self, format: str = "table") -> str:
        """The result as text in one of the command line's formats."""
        return "".join(self._pieces(choose_format(format, None, self._formats)))

    def save(self, path: str | Path, format: str | None = None) -> None:
        """Write a file, whole or not at all. The format follows from the name unless it is given."""
        check_output(Path(path))
        refuse_overwrite(Path(path), self._inputs)
        write_text(Path(path), self._pieces(choose_format(format, Path(path), self._formats), Path(path)))

    def _pieces(self, format: str, destination: Path | None = None) -> Iterator[str]:
        yield from WRITERS[format].write(self._content()._replace(destination=destination))

    def _content(self) -> Content:
        return Content(self._blocks, self._json, self._records, self._page)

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

    def __init__(self, blocks: Sequence[Block], value: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> None:
        self._shown = blocks
        self._value = value

    def _blocks(self) -> Sequence[Block]:
        return self._shown

    def _json(self) -> Mapping[str, Any] | Sequence[Mapping[str, Any]]:
        return self._value

    def _records(self) -> list[dict[str, Any]]:
        return [dict(record) for record in super()._records()]
