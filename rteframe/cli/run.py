"""`rteframe run`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.data_options import AllData
from rteframe.cli.options import Execution, Setup, SystemOptions
from rteframe.cli.output import Output


def command(
    *,
    system: SystemOptions,
    data: AllData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    execution: Execution,
    name: Annotated[
        str | None, typer.Option("--name", help="A name for the run on the leaderboard.", metavar="NAME")
    ] = None,
    metric: options.Tuned = None,
    fitted: options.FittedFolder = None,
    save_fitted: Annotated[
        Path | None,
        typer.Option(help="Save the fitted system in this folder.", metavar="FOLDER", rich_help_panel="Output"),
    ] = None,
    skip_failed: options.SkipFailed = False,
    plot: options.Plot = None,
) -> None:
    """Train one system, test it and store the run."""
    workspace = setup.workspace(execution)
    run = out.show(
        lambda: rteframe.run(
            system.or_saved(fitted, workspace),
            rteframe.Data(**data),
            seed=seed,
            name=name,
            metric=metric,
            skip_failed=skip_failed,
            save_fitted=save_fitted,
            workspace=workspace,
        ),
        plot=plot,
    )
    if plot:
        rteframe.leaderboard([run]).plot(plot)
