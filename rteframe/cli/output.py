"""Where a command's result goes, and in which format."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple, TextIO, TypeVar

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe._base.inputs import collecting_inputs, refuse_overwrite
from rteframe._reports.formats.writers import FORMATS, choose_format
from rteframe.cli import streams
from rteframe.cli.descriptors import names_stdout

_Result = TypeVar("_Result", bound="rteframe.Report")
_FORMAT = typer.Option(
    "--format",
    help=f"One of {', '.join(FORMATS)}. The default is table.",
    metavar="NAME",
    rich_help_panel="Output",
)
_OUTPUT = typer.Option(
    "--output", "-o", help="Write this file, in the format of its name.", metavar="FILE", rich_help_panel="Output"
)


class Output(NamedTuple):
    format: Annotated[str | None, _FORMAT] = None
    output: Annotated[Path | None, _OUTPUT] = None

    def show(
        self, work: Callable[[], _Result], kind: "type[rteframe.Report] | None" = None, plot: Path | None = None
    ) -> _Result:
        """Check that a result of this `kind` can be written, and only then do the work and write it."""
        format = choose_format(self.format, self.output, (kind or rteframe.Report)._formats)  # noqa: SLF001
        file = None if self.output is None or names_stdout(self.output) else self.output
        if file is None:
            streams.require_stdout()
        outputs = [path for path in (file, plot) if path]
        _check_outputs(outputs, plot)

        with streams.prints_diverted() as stdout:
            with collecting_inputs(outputs) as inputs:
                result = work()
            # A job such as a sweep reports an error and goes on.
            for output in outputs:
                refuse_overwrite(output, inputs)
            if plot and isinstance(result, rteframe.Leaderboard):
                result.plot(plot)
            if file:
                _save(result, format, file)
            else:
                _print(result, format, stdout, for_screen=format == "table" and not self.output)
        return result


def _check_outputs(outputs: Sequence[Path], plot: Path | None) -> None:
    from rteframe._files.writing import check_output

    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError(f"--output and --plot both name {plot}.")
    for output in outputs:
        check_output(output)
    if plot:
        from rteframe._reports.board.plots import plot_format

        plot_format(plot)


def _save(result: "rteframe.Report", format: str, file: Path) -> None:
    try:
        result.save(file, format)
    except OSError as error:  # From a device or a pipe, which is written to directly.
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error


def _print(result: "rteframe.Report", format: str, stdout: TextIO, for_screen: bool) -> None:
    if isinstance(stdout, io.TextIOWrapper):
        # Data is always UTF-8; a table is for this terminal, whatever it can show.
        stdout.reconfigure(encoding=None if for_screen else "utf-8", errors="replace")
    if for_screen:
        from rich.console import Console

        Console(file=stdout).print(result)
    else:
        stdout.writelines(streams.while_wanted(result._pieces(format)))  # noqa: SLF001
    stdout.flush()
