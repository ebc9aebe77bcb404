"""`rteframe sweep`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli import options
from rteframe.cli.options import Setup, Work
from rteframe.cli.output import Output
from rteframe.cli.reporting import exit_status
from rteframe.cli.shell import as_command


@as_command
def command(
    out: Output,
    setup: Setup,
    work: Work,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.toml]", help="An experiment file.")] = None,
    scorer: Annotated[list[str] | None, options.part_option("scorer", "A system for each.")] = None,
    normaliser: Annotated[list[str] | None, options.part_option("normaliser", "Crossed with the rest.")] = None,
    decider: Annotated[list[str] | None, options.part_option("decider", "Crossed with the rest.")] = None,
    retriever: Annotated[list[str] | None, options.part_option("retriever", "Crossed with the rest.")] = None,
    expander: options.Expanders = None,
    preset: Annotated[list[str] | None, options.part_option("preset", "A name, or a pattern such as 'aueb*'.")] = None,
    dataset: Annotated[
        list[str] | None, options.part_option("dataset", "A dataset; may repeat.", "Data", "--data")
    ] = None,
    train: options.Train = None,
    test: options.Test = None,
    cv: options.Folds = None,
    reader: options.Reader = None,
    limit: options.Limit = None,
    language: options.Language = "english",
    seed: Annotated[
        int | None, typer.Option(help="Seeds folds, samples and parts.", metavar="N", rich_help_panel="Data")
    ] = None,
    ablate: Annotated[bool, typer.Option("--ablate", help="One system of all the scorers, then without each.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Run again what is already stored.")] = False,
    by: options.Breakdown = None,
    plot: options.Plot = None,
) -> None:
    """Run many systems and rank them."""
    parts = {"normalisers": normaliser, "deciders": decider, "retrievers": retriever, "expanders": expander}
    chosen = scorer or preset or any(parts.values())
    if file and chosen:
        raise InputError("give the systems either in an experiment file or by options, not both.")
    if not file and not chosen:
        raise InputError("name the systems with --scorer or --preset, or give an experiment file.")
    if file and not (dataset or train or test) and (cv or reader or limit or language != "english"):
        raise InputError("set cv, reader, limit and language in the file's [[data]], or name other data too.")
    systems = file or rteframe.grid([scorer] if ablate and scorer else scorer, presets=preset, **parts)
    settings: dict[str, Any] = {
        "train": train,
        "test": test,
        "cv": cv,
        "reader": reader,
        "limit": limit,
        "language": language,
    }
    names: list[Any] = dataset or ([None] if train or test or not file else [])
    data = [rteframe.Data(name, **settings) for name in names]
    breakdown: Any = by
    board = out.show(
        lambda: rteframe.sweep(
            systems, data, seed=seed, ablate=ablate, force=force, by=breakdown, workspace=setup.workspace(work)
        ),
        [file, train, test],
        plot=plot,
    )
    if board.failures:
        raise typer.Exit(min(exit_status(error) for _, error in board.failures))
