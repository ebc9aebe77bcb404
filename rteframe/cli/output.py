"""Where a command's result goes, and in which format."""

import io
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import typer

import rteframe

_Result = TypeVar("_Result", bound="rteframe.Report")
_FORMAT_HELP = "table (the default), json, jsonl, csv, tsv, markdown, latex or html."


class Output(NamedTuple):
    format: Annotated[
        str | None, typer.Option("--format", help=_FORMAT_HELP, metavar="NAME", rich_help_panel="Output")
    ] = None
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="Write this file, in the format of its name.",
            metavar="FILE",
            rich_help_panel="Output",
        ),
    ] = None

    def show(
        self,
        work: Callable[[], _Result],
        inputs: Iterable[Path | None] = (),
        kind: "type[rteframe.Report] | None" = None,
        plot: Path | None = None,
    ) -> _Result:
        """Check that the result can be written, and only then do the work and write it."""
        from rteframe._files.writing import refuse_overwrite
        from rteframe._reports.plots import plot_format
        from rteframe._reports.report import choose_format

        format = choose_format(self.format, self.output, (kind or rteframe.Report)._formats)  # noqa: SLF001
        sources = list(inputs)
        for target in filter(None, [self.output, plot]):
            refuse_overwrite(target, sources)
        if plot:
            plot_format(plot)
        # Whatever a plugin prints must not end up in the result.
        with redirect_stdout(sys.stderr):
            result = work()
        if plot and isinstance(result, rteframe.Leaderboard):
            result.plot(plot)
        if self.output:
            result.save(self.output, format)
        else:
            _print(result, format)
        return result


def _print(result: "rteframe.Report", format: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Data is always UTF-8; a table is for this terminal, whatever it can show.
        sys.stdout.reconfigure(encoding=None if format == "table" else "utf-8", errors="replace")
    if format == "table":
        from rich.console import Console

        Console().print(result)
    else:
        sys.stdout.writelines(result._pieces(format))  # noqa: SLF001
    sys.stdout.flush()
