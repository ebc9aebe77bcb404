"""`rteframe compare`."""

from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output
from rteframe.cli.reporting import Exit


def command(
    first: Annotated[str, typer.Argument(metavar="A", help="The run to start from.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The run whose gain is shown.")],
    out: Output,
    setup: Setup,
    metric: options.Metric = None,
    by: options.Slices = None,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with 3 where B is significantly worse than A.")
    ] = False,
    top: Annotated[int, typer.Option(help="Fixed and broken pairs to show.", metavar="N", min=0)] = 5,
) -> None:
    """Test the difference between two runs."""
    compared = out.show(
        lambda: rteframe.compare(first, second, metric=metric, top=top, by=by, workspace=setup.workspace())
    )
    if fail_if_worse and compared.worse is None:
        raise rteframe.InputError(
            f"{compared.metric} is undefined for one of the runs, so --fail-if-worse has nothing to test. "
            "Choose another --metric."
        )
    if fail_if_worse and compared.worse:
        raise typer.Exit(Exit.WORSE)
