"""`rteframe run`."""

from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup, SystemOptions, TrainingOptions, Work
from rteframe.cli.output import Output
from rteframe.cli.shell import as_command


@as_command
def command(
    system: SystemOptions,
    training: TrainingOptions,
    out: Output,
    setup: Setup,
    work: Work,
    name: Annotated[str | None, typer.Option("--name", help="The run's name.", metavar="NAME")] = None,
    test: options.Test = None,
    cv: options.Folds = None,
    plot: options.Plot = None,
) -> None:
    """Train one system, test it and store the run."""
    data, workspace = training.data(test, cv), setup.workspace(work)
    run = out.show(
        lambda: rteframe.run(system.system(name), data, seed=training.seed, workspace=workspace),
        [training.train, test],
        plot=plot,
    )
    if plot:
        rteframe.leaderboard([run]).plot(plot)
