"""`rteframe data`."""

from typing import Annotated, Literal

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output
from rteframe.cli.shell import as_command, command_group


def list_(out: Output, setup: Setup) -> None:
    """List the datasets and resources, and whether each is here."""
    out.show(lambda: rteframe.list_data(workspace=setup.workspace()))


command = command_group("List, inspect and fetch data.", "list", list_)


@command.command()
@as_command
def show(
    source: Annotated[str, typer.Argument(metavar="PATH", help="A file, a folder or a dataset's name.")],
    out: Output,
    setup: Setup,
    reader: options.Reader = None,
    side: Annotated[
        Literal["train", "test"], typer.Option(help="Which set of a dataset to show.", metavar="train|test")
    ] = "test",
) -> None:
    """Show how a file is read."""
    out.show(lambda: rteframe.describe_data(source, reader, side=side, workspace=setup.workspace()))


@command.command()
@as_command
def fetch(
    out: Output,
    setup: Setup,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Resources or datasets; all by default.")
    ] = None,
) -> None:
    """Download corpora and WordNet."""
    out.show(lambda: rteframe.fetch(names or (), workspace=setup.workspace()))
