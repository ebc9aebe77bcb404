"""`rteframe score`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli.options import Setup, SkipFailed, SystemOptions, TrainingOptions, Work
from rteframe.cli.output import Output
from rteframe.cli.shell import as_command


@as_command
def command(
    system: SystemOptions,
    training: TrainingOptions,
    out: Output,
    setup: Setup,
    work: Work,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The pairs to score.")] = None,
    text: Annotated[str | None, typer.Option("--text", help="One text, in place of a file.")] = None,
    hypothesis: Annotated[str | None, typer.Option("--hypothesis", help="Its hypothesis.")] = None,
    skip_failed: SkipFailed = False,
) -> None:
    """Print raw scores for a file or for one pair."""
    if (text is None) != (hypothesis is None) or (file is None) == (text is None):
        raise InputError("give either a file, or both --text and --hypothesis.")
    source = file or [(text, hypothesis)]
    out.show(
        lambda: rteframe.score(
            source,
            system.system(),
            training.data(),
            seed=training.seed,
            skip_failed=skip_failed,
            workspace=setup.workspace(work),
        ),
        [file, training.train],
    )
