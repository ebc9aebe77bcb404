"""`rteframe leaderboard`."""

from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(
    out: Output,
    setup: Setup,
    name: Annotated[list[str] | None, typer.Option(help="Show only the systems that match.", metavar="PATTERN")] = None,
    data: Annotated[
        list[str] | None, typer.Option(help="Show only the test sets that match.", metavar="PATTERN")
    ] = None,
    baseline: Annotated[str | None, typer.Option(help="Test against this run, not the best.", metavar="RUN")] = None,
    metric: options.Metric = None,
    sort: Annotated[str | None, typer.Option(help="Sort by a metric, time or name.", metavar="KEY")] = None,
    by: options.Breakdown = None,
    published: Annotated[bool, typer.Option("--published", help="Add the dataset's published figures.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Also show older runs with the same name.")] = False,
    against: Annotated[
        str | None, typer.Option(help="Mark and plot the metric against this.", metavar="time|cost")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Leave out all test data, for publishing.")] = False,
    plot: options.Plot = None,
) -> None:
    """Rank the stored runs, with intervals and tests.

    --format toml writes an experiment file that makes the same runs again.
    """
    out.show(
        lambda: rteframe.leaderboard(
            name=name or (),
            data=data or (),
            baseline=baseline,
            metric=metric,
            sort=sort,
            by=by,
            published=published,
            history=history,
            against=against,
            public=public,
            workspace=setup.workspace(),
        ),
        kind=rteframe.Leaderboard,
        plot=plot,
    )
