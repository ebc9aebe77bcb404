"""`rteframe explain`."""

from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(
    run: options.RunArgument,
    out: Output,
    setup: Setup,
    pair: Annotated[str | None, typer.Argument(metavar="PAIR", help="A pair's id.")] = None,
    by: options.Slices = None,
    top: Annotated[int, typer.Option(help="Errors of each kind to show.", metavar="N", min=0)] = 5,
) -> None:
    """Show a run's worst errors, or one pair in detail."""
    out.show(lambda: rteframe.explain(run, pair, top=top, by=by, workspace=setup.workspace()))
