"""`rteframe search`."""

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
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A text on each line, a table or a dataset.")],
    system: SystemOptions,
    data: TrainingData,
    seed: options.Seed = 0,
    out: Output,
    setup: Setup,
    execution: Execution,
    hypothesis: Annotated[str | None, typer.Argument(metavar="HYPOTHESIS", help="What to find support for.")] = None,
    queries: Annotated[
        Path | None, typer.Option(help="Many hypotheses, in any form that FILE takes.", metavar="FILE")
    ] = None,
    itself: Annotated[bool, typer.Option("--self", help="Match the collection against itself.")] = False,
    mutual: Annotated[bool, typer.Option("--mutual", help="Keep the lower score of both directions.")] = False,
    top: Annotated[int, typer.Option(help="The most matches for each hypothesis.", metavar="N")] = 10,
    min_score: Annotated[float | None, typer.Option(help="Leave out lower scores.", metavar="X")] = None,
    column: Annotated[str | None, typer.Option(help="A table's column of texts.", metavar="NAME")] = None,
    id_column: Annotated[str | None, typer.Option(help="A table's column of ids.", metavar="NAME")] = None,
    encoding: Annotated[str | None, typer.Option(help="The files' encoding.", metavar="NAME")] = None,
    skip_failed: SkipFailed = False,
) -> None:
    """Find the texts that best support a hypothesis."""
    if [hypothesis is not None, queries is not None, itself].count(True) != 1:
        raise InputError("give just one of a hypothesis, --queries FILE and --self.")
    out.show(
        lambda: rteframe.search(
            file,
            queries or hypothesis,
            system.system(),
            rteframe.Data(**data),
            top=top,
            min_score=min_score,
            mutual=mutual,
            column=column,
            id_column=id_column,
            encoding=encoding,
            seed=seed,
            skip_failed=skip_failed,
            workspace=setup.workspace(execution),
        ),
    )
