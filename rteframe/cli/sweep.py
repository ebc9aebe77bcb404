"""`rteframe sweep`."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli import options
from rteframe.cli.data_options import DataFlags
from rteframe.cli.options import Execution, Setup, part_option
from rteframe.cli.output import Output
from rteframe.cli.reporting import exit_if_any_failed, say

_CROSSED = "Try this with each scorer or, if there is none, each preset. May repeat."
_DROP = (
    "Leave this out in one row of an ablation: a scorer, column or pattern, or several as NAME=A+B. "
    "'groups' gives a row for each of the decider's feature groups. May repeat."
)
_TIME_LIMIT = "Stop a system that takes longer, or that crashes, and go on with the rest. It is not a sandbox."
_REPEATED = ("name", "train", "train_limit", "test")


class Grid(NamedTuple):
    scorer: Annotated[list[str] | None, part_option("scorer", "Run this scorer as a system. May repeat.")] = None
    normaliser: Annotated[list[str] | None, part_option("normaliser", _CROSSED)] = None
    decider: Annotated[list[str] | None, part_option("decider", _CROSSED)] = None
    retriever: Annotated[list[str] | None, part_option("retriever", "Try this with each system. May repeat.")] = None
    expander: options.Expanders = None
    preset: Annotated[list[str] | None, part_option("preset", "A preset, or a pattern like 'aueb*'. May repeat.")] = (
        None
    )

    def systems(self, ablate: bool) -> "list[rteframe.System]":
        kept = [kind for kind in ("normaliser", "decider", "expander") if getattr(self, kind)]
        if self.scorer and self.preset and kept:
            kinds = " and ".join(kept)
            say("note", f"beside --scorer, presets keep their own {kinds}. Sweep them alone to change that.")
        return rteframe.grid(
            [self.scorer] if ablate and self.scorer else self.scorer,
            normalisers=self.normaliser,
            deciders=self.decider,
            retrievers=self.retriever,
            expanders=self.expander,
            presets=self.preset,
        )


def _datasets(given: dict[str, Any], has_file: bool) -> "list[rteframe.Data]":
    """A `Data` for each combination of the repeated options. With none, an experiment file's own data serves."""
    if has_file and given.keys().isdisjoint({"name", "train", "test"}):
        if given:
            raise InputError("set cv, reader, limit and the like in the file's [[data]], or name other data too.")
        return []
    repeated = [name for name in _REPEATED if name in given]
    combinations = product(*(given[name] for name in repeated))
    return [rteframe.Data(**given | dict(zip(repeated, values, strict=True))) for values in combinations]


def command(
    *,
    file: Annotated[Path | None, typer.Argument(metavar="FILE.toml", help="An experiment file.")] = None,
    grid: Grid,
    data: Annotated[dict[str, Any], DataFlags(repeated=_REPEATED)],
    seed: options.Seeds = None,
    metric: options.Tuned = None,
    skip_failed: options.SkipFailed = False,
    ablate: Annotated[bool, typer.Option("--ablate", help="Run all the scorers together, then without each.")] = False,
    drop: Annotated[list[str] | None, typer.Option(help=_DROP, metavar="FEATURES")] = None,
    baseline: Annotated[str | None, typer.Option(help="Test against this run, not the best.", metavar="RUN")] = None,
    force: Annotated[bool, typer.Option("--force", help="Run again what is already stored.")] = False,
    time_limit: Annotated[float | None, typer.Option(help=_TIME_LIMIT, metavar="SECONDS")] = None,
    by: options.Breakdown = None,
    plot: options.Plot = None,
    out: Output,
    setup: Setup,
    execution: Execution,
) -> None:
    """Run many systems and rank them.

    If you name no system, it runs those that the --plugin files offer.
    """
    if file and any(grid):
        raise InputError("give the systems either in an experiment file or by options, not both.")
    datasets = _datasets(data, file is not None)
    systems = grid.systems(ablate or bool(drop)) if any(grid) else file
    board = out.show(
        lambda: rteframe.sweep(
            systems,
            datasets,
            seed=seed or None,
            metric=metric,
            skip_failed=skip_failed,
            ablate=ablate,
            drop=drop or (),
            baseline=baseline,
            force=force,
            time_limit=time_limit,
            by=by,
            workspace=setup.workspace(execution),
        ),
        kind=rteframe.Leaderboard,
        plot=plot,
    )
    exit_if_any_failed(board.failures)
