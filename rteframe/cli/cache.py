"""`rteframe cache`."""

import rteframe
from rteframe.cli.options import Setup
from rteframe.cli.output import Output
from rteframe.cli.shell import as_command, command_group


def _state(workspace: "rteframe.Workspace") -> "rteframe.Report":
    from rteframe._reports.report import Overview

    count = workspace.cached_scores()
    return Overview([f"Scores in the cache of {workspace.store}: {count:,}."], {"scores": count})


def show(out: Output, setup: Setup) -> None:
    """Count the cached scores."""
    out.show(lambda: _state(setup.workspace()))


command = command_group("Count or clear the cached scores of costly scorers.", "show", show)


@command.command()
@as_command
def clear(out: Output, setup: Setup) -> None:
    """Forget every cached score."""

    def work() -> rteframe.Report:
        setup.workspace().clear_cache()
        return _state(setup.workspace())

    out.show(work)
