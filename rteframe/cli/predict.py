"""`rteframe predict`."""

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
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The pairs to label.")],
    system: SystemOptions,
    training: TrainingOptions,
    out: Output,
    setup: Setup,
    work: Work,
    run: Annotated[
        str | None, typer.Option("--run", help="Use this run's system and training data.", metavar="RUN")
    ] = None,
    scored_only: options.ScoredOnly = False,
) -> None:
    """Train a system, then label a file.

    As csv, tsv or jsonl, a table comes back with its own columns, a decision and a confidence.
    """
    out.show(
        lambda: rteframe.predict(
            file,
            system.system() if any(system) else None,
            training.data(),
            run=run,
            seed=training.seed,
            scored_only=scored_only,
            workspace=setup.workspace(work),
        ),
        [file, training.train],
        rteframe.Predictions,
    )
