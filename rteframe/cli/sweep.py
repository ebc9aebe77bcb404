"""`rteframe sweep`."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer

import rteframe
from rteframe._base.errors import InputError
from rteframe.cli import options
from rteframe.cli.options import Setup, Work
from rteframe.cli.output import Output
from rteframe.cli.reporting import exit_status, say
from rteframe.cli.shell import as_command

_CROSSED = "Crossed with the scorers; where there are none, with the presets."


def _crossed(flag: str, help: str, metavar: str) -> Any:
    return typer.Option(flag, help=f"{help}; may repeat.", metavar=metavar, rich_help_panel="Data")


@as_command
def command(
    *,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.toml]", help="An experiment file.")] = None,
    scorer: Annotated[list[str] | None, options.part_option("scorer", "A system for each.")] = None,
    normaliser: Annotated[list[str] | None, options.part_option("normaliser", _CROSSED)] = None,
    decider: Annotated[list[str] | None, options.part_option("decider", _CROSSED)] = None,
    retriever: Annotated[list[str] | None, options.part_option("retriever", "Crossed with the rest.")] = None,
    expander: options.Expanders = None,
    preset: Annotated[list[str] | None, options.part_option("preset", "A name, or a pattern such as 'aueb*'.")] = None,
    dataset: Annotated[
        list[str] | None, options.part_option("dataset", "A dataset; may repeat.", "Data", "--data")
    ] = None,
    train: Annotated[list[Path] | None, _crossed("--train", "Your own training data", "PATH")] = None,
    test: Annotated[list[Path] | None, _crossed("--test", "Your own test data", "PATH")] = None,
    train_limit: Annotated[list[int] | None, _crossed("--train-limit", "Train on about N pairs", "N")] = None,
    seed: Annotated[list[int] | None, _crossed("--seed", "Seeds folds, samples and parts", "N")] = None,
    cv: options.Folds = None,
    unit: options.Unit = None,
    reader: options.Reader = None,
    limit: options.Limit = None,
    language: options.Language = "english",
    classes: options.Classes = 2,
    train_reader: options.TrainReader = None,
    test_reader: options.TestReader = None,
    metric: options.Tuned = None,
    skip_failed: options.SkipFailed = False,
    ablate: Annotated[bool, typer.Option("--ablate", help="One system of all the scorers, then without each.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Run again what is already stored.")] = False,
    by: options.Breakdown = None,
    plot: options.Plot = None,
    out: Output,
    setup: Setup,
    work: Work,
) -> None:
    """Run many systems and rank them."""
    parts = {"normalisers": normaliser, "deciders": decider, "retrievers": retriever, "expanders": expander}
    chosen = scorer or preset or any(parts.values())
    if file and chosen:
        raise InputError("give the systems either in an experiment file or by options, not both.")
    if not file and not chosen:
        raise InputError("name the systems with --scorer or --preset, or give an experiment file.")
    settings: dict[str, Any] = {"cv": cv, "reader": reader, "limit": limit, "language": language, "classes": classes}
    settings |= {"train_reader": train_reader, "test_reader": test_reader, "unit": unit}
    changed = any(
        [cv, reader, limit, language != "english", classes != 2, train_reader, test_reader, train_limit, unit]
    )
    if file and not (dataset or train or test) and changed:
        raise InputError("set cv, reader, limit, language and the like in the file's [[data]], or name other data too.")
    if scorer and preset and (own := [kind[:-1] for kind, given in parts.items() if given and kind != "retrievers"]):
        say("note", f"beside --scorer, presets keep their own {' and '.join(own)}. Sweep them alone to change that.")
    systems = file or rteframe.grid([scorer] if ablate and scorer else scorer, presets=preset, **parts)
    names: list[Any] = dataset or ([None] if train or test or not file else [])
    crossed: list[Any] = [values or [None] for values in (train, train_limit, test)]
    data = [
        rteframe.Data(name, train=one_train, train_limit=size, test=one_test, **settings)
        for name, one_train, size, one_test in product(names, *crossed)
    ]
    board = out.show(
        lambda: rteframe.sweep(
            systems,
            data,
            seed=seed or None,
            metric=metric,
            skip_failed=skip_failed,
            ablate=ablate,
            force=force,
            by=by,
            workspace=setup.workspace(work),
        ),
        [file, *(train or ()), *(test or ())],
        plot=plot,
    )
    if board.failures:
        raise typer.Exit(min(exit_status(error) for _, error in board.failures))
