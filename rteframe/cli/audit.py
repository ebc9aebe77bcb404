"""`rteframe audit`."""

from pathlib import Path
from typing import Annotated

import typer

import rteframe
from rteframe.cli import options
from rteframe.cli.data_options import TrainingData
from rteframe.cli.options import Execution, Setup, SystemOptions
from rteframe.cli.output import Output
from rteframe.cli.reporting import Exit, say

_BY = typer.Option("--by", help="Give the rates for each value of this column. May repeat.", metavar="COLUMN")
_LABELS = typer.Option("--labels", help="A table of id and label, as the page downloads. May repeat.", metavar="FILE")
_FAIL_ABOVE = typer.Option(help="Exit with 3 if the last log's rate is above this, such as 0.05.", metavar="RATE")
_FAIL_IF_WORSE = typer.Option("--fail-if-worse", help="Exit with 3 if LOG_B is significantly worse than LOG.")
_SKIP_FAILED = typer.Option(
    help="Count apart an answer that cannot be scored, or stop at it.", rich_help_panel="System"
)


def command(
    *,
    log: Annotated[Path, typer.Argument(metavar="LOG", help="Answers with their documents.")],
    second: Annotated[Path | None, typer.Argument(metavar="LOG_B", help="A later log to compare with it.")] = None,
    by: Annotated[list[str] | None, _BY] = None,
    labels: Annotated[list[Path] | None, _LABELS] = None,
    fail_above: Annotated[float | None, _FAIL_ABOVE] = None,
    fail_if_worse: Annotated[bool, _FAIL_IF_WORSE] = False,
    system: SystemOptions,
    run: options.StoredRun = None,
    fitted: options.FittedFolder = None,
    skip_failed: Annotated[bool, _SKIP_FAILED] = True,
    data: TrainingData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    execution: Execution,
) -> None:
    """Measure how many of a log's answers are unsupported.

    The checker is the preset grounded, unless you name another system.
    With some labels, the flagged rate is corrected for the checker's mistakes.
    """
    workspace = setup.workspace(execution)
    only_a_run = run is not None and fitted is None
    audited = out.show(
        lambda: rteframe.audit(
            log,
            None if only_a_run else system.or_saved(fitted, workspace),
            rteframe.Data(**data),
            second=second,
            by=by,
            labels=labels,
            fail_above=fail_above,
            fail_if_worse=fail_if_worse,
            run=run,
            options=system.stored_options() if only_a_run else (),
            seed=seed,
            skip_failed=skip_failed,
            workspace=workspace,
        )
    )
    shows_notes = out.output is None and out.format in (None, "table")
    if not shows_notes:
        for note in audited.notes:
            say("note", note)
    if not audited.passed:
        raise typer.Exit(Exit.WORSE)
