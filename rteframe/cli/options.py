"""The options that several commands share."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import rteframe


def completer(*kinds: str) -> Callable[[str], list[str]]:
    """Completes the names of parts of some kinds, or of every kind."""

    def complete(incomplete: str) -> list[str]:
        with redirect_stdout(sys.stderr):  # A plugin may print as it loads.
            every = rteframe.list_parts().to_json()
        parts = [part for part in every if not kinds or part["kind"] in kinds]
        return sorted({part["name"] for part in parts if part["name"].startswith(incomplete)})

    return complete


def part_option(kind: str, help: str, panel: str | None = "System") -> Any:
    metavar = "NAME" if kind == "preset" else "SPEC"
    return typer.Option(f"--{kind}", help=help, metavar=metavar, autocompletion=completer(kind), rich_help_panel=panel)


def _option(flag: str, help: str, panel: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=help, metavar=metavar, rich_help_panel=panel)


RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, the start of one, or its name.")]
Reader = Annotated[str | None, part_option("reader", "Choose the reader, or give it options.", "Data")]
Seed = Annotated[int, _option("--seed", "The seed for folds, samples and parts.", "Data", "N")]
Seeds = Annotated[
    list[int] | None, _option("--seed", "The seed for folds, samples and parts. May repeat.", "Data", "N")
]
Expanders = Annotated[list[str] | None, part_option("expander", "Add related terms, such as synonyms. May repeat.")]
Metric = Annotated[str | None, part_option("metric", "The metric to rank and test by, such as f1.", None)]
_SLICES = "a column of the test file, label, length, overlap or group. May repeat."
Slices = Annotated[list[str] | None, typer.Option("--by", help=f"Slice by {_SLICES}", metavar="COLUMN")]
Breakdown = Annotated[list[str] | None, typer.Option("--by", help=f"Break down by data, {_SLICES}", metavar="COLUMN")]
Plot = Annotated[
    Path | None, typer.Option(help="Save learning or precision-recall curves as .png, .svg or .pdf.", metavar="FILE")
]
Tuned = Annotated[
    str | None, _option("--metric", "The metric to tune for. A sweep also ranks by it.", "System", "NAME")
]
FittedFolder = Annotated[Path | None, _option("--fitted", "Use this saved system.", "System", "FOLDER")]
StoredRun = Annotated[str | None, _option("--run", "Use this run's system and training data.", "System", "RUN")]
SkipFailed = Annotated[
    bool, _option("--skip-failed", "If a pair cannot be scored, count it as a no and go on.", "System")
]
ScoredOnly = Annotated[bool, typer.Option("--scored-only", help="Leave out the pairs that a retriever dropped.")]


class SystemOptions(NamedTuple):
    scorer: Annotated[
        list[str] | None,
        part_option("scorer", "What scores each pair, such as subvcos. Repeat it for several features."),
    ] = None
    decider: Annotated[
        str | None, part_option("decider", "What turns scores into decisions. The default is threshold.")
    ] = None
    normaliser: Annotated[
        str | None, part_option("normaliser", "What turns strings into terms. The default is stem.")
    ] = None
    expander: Expanders = None
    retriever: Annotated[str | None, part_option("retriever", "In search, what picks the pairs to score.")] = None
    preset: Annotated[str | None, part_option("preset", "A ready-made system, such as lexical or grounded.")] = None

    def system(self) -> "rteframe.System":
        return rteframe.System(
            self.scorer,
            self.decider,
            normaliser=self.normaliser,
            expanders=self.expander,
            retriever=self.retriever,
            preset=self.preset,
        )

    def stored_options(self) -> list[str]:
        """Beside a saved system or a stored run, --scorer gives options to the parts that it has."""
        if any(self._replace(scorer=None)):
            raise rteframe.InputError(
                "--fitted and --run name the whole system, so give no part or preset beside them."
            )
        return self.scorer or []

    def or_saved(self, folder: Path | None, workspace: "rteframe.Workspace") -> Any:
        """The system that these options describe, the one saved in a folder, or None where there is neither."""
        if folder:
            return rteframe.load(folder, options=self.stored_options(), workspace=workspace)
        return self.system() if any(self) else None


class Setup(NamedTuple):
    store: Annotated[
        Path | None, _option("--store", "Where runs are kept. The default is ./.rteframe.", "Setup", "FOLDER")
    ] = None
    plugin: Annotated[
        list[Path] | None, _option("--plugin", "Load a plugin file, or a folder of them. May repeat.", "Setup", "PATH")
    ] = None
    disable_plugin: Annotated[
        list[str] | None, _option("--disable-plugin", "Switch a plugin off.", "Setup", "NAME")
    ] = None
    no_autoload: Annotated[bool, _option("--no-autoload", "Load no installed third-party plugin.", "Setup")] = False

    def workspace(self, execution: "Execution | None" = None) -> "rteframe.Workspace":
        execution = execution or Execution()
        return rteframe.Workspace(
            self.store,
            plugins=self.plugin,
            disabled=self.disable_plugin,
            autoload=not self.no_autoload,
            jobs=execution.jobs,
            scheduler=execution.scheduler,
            cache=not execution.no_cache,
            progress=sys.stderr.isatty(),
        )


class Execution(NamedTuple):
    jobs: Annotated[int, _option("--jobs", "Processes to use, or -1 for every core.", "Setup", "N")] = 1
    scheduler: Annotated[str | None, _option("--scheduler", "Work on this Dask cluster.", "Setup", "ADDRESS")] = None
    no_cache: Annotated[bool, _option("--no-cache", "Neither read nor write the score cache.", "Setup")] = False
