"""`rteframe export`."""

import rteframe
from rteframe._reports.formats.writers import WRITERS, choose_format
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(run: options.RunArgument, out: Output, setup: Setup, scored_only: options.ScoredOnly = False) -> None:
    """Write out a run's predictions, or an experiment file for it.

    --format toml writes an experiment file that makes the run again.
    --format also takes rte for pairs, and tac, trec and qrels for search.
    """
    if choose_format(out.format, out.output, tuple(WRITERS)) == "toml":
        out.show(lambda: setup.workspace().get(run), kind=rteframe.Run)
    else:
        out.show(lambda: setup.workspace().get(run).predictions(scored_only=scored_only), kind=rteframe.Predictions)
