"""`rteframe score`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli import options
from rteframe.cli.data_options import TrainingData
from rteframe.cli.options import Execution, Setup, SkipFailed, SystemOptions
from rteframe.cli.output import Output


def command(
    *,
    system: SystemOptions,
    data: TrainingData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    execution: Execution,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="The pairs to score.")] = None,
    text: Annotated[
        str | None, typer.Option("--text", help="One text to score, instead of a file.", metavar="TEXT")
    ] = None,
    hypothesis: Annotated[str | None, typer.Option("--hypothesis", help="Its hypothesis.", metavar="TEXT")] = None,
    skip_failed: SkipFailed = False,
) -> None:
    """Print raw scores for a file or for one pair."""
    only_a_file = file is not None and text is None and hypothesis is None
    only_a_pair = file is None and text is not None and hypothesis is not None
    if not only_a_file and not only_a_pair:
        raise InputError("give either a file, or both --text and --hypothesis.")
    source = file or [(text, hypothesis)]
    out.show(
        lambda: rteframe.score(
            source,
            system.system(),
            rteframe.Data(**data),
            seed=seed,
            skip_failed=skip_failed,
            workspace=setup.workspace(execution),
        ),
    )
