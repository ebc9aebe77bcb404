"""`rteframe run`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup, SystemOptions, TrainingOptions, Work
from rteframe.cli.output import Output
from rteframe.cli.shell import as_command


@as_command
def command(
    *,
    system: SystemOptions,
    test: options.Test = None,
    cv: options.Folds = None,
    training: TrainingOptions,
    out: Output,
    setup: Setup,
    work: Work,
    name: Annotated[str | None, typer.Option("--name", help="The run's name.", metavar="NAME")] = None,
    metric: options.Tuned = None,
    fitted: options.FittedFolder = None,
    save_fitted: Annotated[
        Path | None, typer.Option(help="Keep the fitted system here.", metavar="FOLDER", rich_help_panel="Output")
    ] = None,
    skip_failed: options.SkipFailed = False,
    plot: options.Plot = None,
) -> None:
    """Train one system, test it and store the run."""
    data, workspace = training.data(test, cv), setup.workspace(work)
    run = out.show(
        lambda: rteframe.run(
            system.or_saved(fitted, workspace),
            data,
            seed=training.seed,
            name=name,
            metric=metric,
            skip_failed=skip_failed,
            save_fitted=save_fitted,
            workspace=workspace,
        ),
        [training.train, test, fitted],
        plot=plot,
    )
    if plot:
        rteframe.leaderboard([run]).plot(plot)
