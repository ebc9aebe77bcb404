"""`rteframe import`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.data_options import AllData
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An RTE or TREC run file, a TAC submission or a table.")],
    name: Annotated[str, typer.Option("--name", help="The system's name.", metavar="NAME")],
    *,
    data: AllData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    threshold: Annotated[float | None, typer.Option(help="A score from this up is a yes.", metavar="X")] = None,
    positive: Annotated[list[str] | None, typer.Option(help="A label that means entailment.", metavar="LABEL")] = None,
    neutral: Annotated[list[str] | None, typer.Option(help="A label that means neutral.", metavar="LABEL")] = None,
    contradiction: Annotated[
        list[str] | None, typer.Option(help="One that means contradiction.", metavar="LABEL")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The column of pair ids, or none.", metavar="NAME")] = None,
    label_column: Annotated[str | None, typer.Option(help="The column of decisions, or none.", metavar="NAME")] = None,
    score_column: Annotated[str | None, typer.Option(help="The column of scores.", metavar="NAME")] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Count a pair that is not listed as a no.")] = False,
) -> None:
    """Put another system's predictions on the leaderboard."""
    out.show(
        lambda: rteframe.import_run(
            file,
            name,
            rteframe.Data(**data),
            threshold=threshold,
            positive=positive or (),
            neutral=neutral or (),
            contradiction=contradiction or (),
            id_column=id_column,
            label_column=label_column,
            score_column=score_column,
            partial=partial,
            seed=seed,
            workspace=setup.workspace(),
        ),
    )
