"""`rteframe predict`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.data_options import TrainingData
from rteframe.cli.options import Execution, Setup, SystemOptions
from rteframe.cli.output import Output


def command(
    *,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The pairs to decide.")],
    system: SystemOptions,
    data: TrainingData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    execution: Execution,
    run: options.StoredRun = None,
    fitted: options.FittedFolder = None,
    skip_failed: options.SkipFailed = False,
    scored_only: options.ScoredOnly = False,
) -> None:
    """Decide each pair of a file, with a saved system or one trained now.

    A table comes back with its own columns, a decision and a confidence.
    """
    workspace = setup.workspace(execution)
    only_a_run = run is not None and fitted is None
    out.show(
        lambda: rteframe.predict(
            file,
            None if only_a_run else system.or_saved(fitted, workspace),
            rteframe.Data(**data),
            run=run,
            options=system.stored_options() if only_a_run else (),
            seed=seed,
            scored_only=scored_only,
            skip_failed=skip_failed,
            workspace=workspace,
        ),
        kind=rteframe.Predictions,
    )
