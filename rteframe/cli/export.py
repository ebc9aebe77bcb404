"""`rteframe export`."""

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(run: options.RunArgument, out: Output, setup: Setup, scored_only: options.ScoredOnly = False) -> None:
    """Write out a run's predictions.

    --format also takes rte for pairs, and tac, trec and qrels for search.
    """
    out.show(lambda: setup.workspace().get(run).predictions(scored_only=scored_only), kind=rteframe.Predictions)
