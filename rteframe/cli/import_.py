"""`rteframe import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli import options
from rteframe.cli.data_options import AllData
from rteframe.cli.options import Setup
from rteframe.cli.output import Output
from rteframe.cli.reporting import exit_if_any_failed

_FILES = "Tables, RTE or TREC run files or TAC submissions, or a folder of them. Each is one system."
_NAME = "The name of a single file's system; the file's name by default."


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help=_FILES)],
    *,
    name: Annotated[str | None, typer.Option("--name", help=_NAME, metavar="NAME")] = None,
    data: AllData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    threshold: Annotated[float | None, typer.Option(help="A score of X or more is a yes.", metavar="X")] = None,
    positive: Annotated[list[str] | None, typer.Option(help="A label that means entailment.", metavar="LABEL")] = None,
    neutral: Annotated[list[str] | None, typer.Option(help="A label that means neutral.", metavar="LABEL")] = None,
    contradiction: Annotated[
        list[str] | None, typer.Option(help="A label that means contradiction.", metavar="LABEL")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The column of pair ids, or none.", metavar="NAME")] = None,
    label_column: Annotated[str | None, typer.Option(help="The column of decisions, or none.", metavar="NAME")] = None,
    score_column: Annotated[str | None, typer.Option(help="The column of scores.", metavar="NAME")] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Count a pair that is not listed as a no.")] = False,
) -> None:
    """Put other systems' predictions on the leaderboard."""
    choices: dict[str, Any] = {
        "data": rteframe.Data(**data),
        "threshold": threshold,
        "positive": positive or (),
        "neutral": neutral or (),
        "contradiction": contradiction or (),
        "id_column": id_column,
        "label_column": label_column,
        "score_column": score_column,
        "partial": partial,
        "seed": seed,
        "workspace": setup.workspace(),
    }
    if len(files) == 1 and not files[0].is_dir():
        out.show(lambda: rteframe.import_run(files[0], name, **choices))
        return
    if name is not None:
        raise InputError("--name is for one file. With several files or a folder, each system is named by its file.")
    exit_if_any_failed(out.show(lambda: rteframe.import_runs(files, **choices)).failures)
