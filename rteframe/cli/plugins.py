"""`rteframe plugins`."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output
from rteframe.cli.reporting import Exit
from rteframe.cli.shell import as_command, command_group

_Part = Annotated[str, typer.Argument(metavar="NAME", help="NAME or KIND/NAME.", autocompletion=options.completer())]
_Kind = Literal["scorer", "normaliser", "expander", "decider", "reader", "retriever", "metric"]


def list_(out: Output, setup: Setup) -> None:
    """List every part, and what failed to load."""
    out.show(lambda: rteframe.list_parts(workspace=setup.workspace()))


command = command_group("List, show, create and check plugins.", "list", list_)


@command.command()
@as_command
def show(name: _Part, out: Output, setup: Setup) -> None:
    """Show a part's documentation and options."""
    out.show(lambda: rteframe.describe_part(name, workspace=setup.workspace()))


@command.command()
@as_command
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The part's name.")],
    out: Output,
    kind: Annotated[_Kind, typer.Option(help=f"One of {', '.join(get_args(_Kind))}.", metavar="KIND")] = "scorer",
    folder: Annotated[
        Path | None, typer.Option(help="Where to write it. The default is ./NAME.", metavar="FOLDER")
    ] = None,
) -> None:
    """Write an installable plugin with a working part and a test."""
    from rteframe import testing

    out.show(lambda: testing.new_plugin(name, kind, folder))


@command.command()
@as_command
def check(
    name: _Part,
    out: Output,
    setup: Setup,
    sample: Annotated[
        Path | None, typer.Option(help="For a reader: a file that it should read.", metavar="PATH")
    ] = None,
) -> None:
    """Check a part against its kind's contract. NAME may carry options."""
    from rteframe import testing

    if not out.show(lambda: testing.check(name, sample=sample, workspace=setup.workspace())).passed:
        raise typer.Exit(Exit.FAILED)
