"""`rteframe remove`."""

from contextlib import suppress

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(run: options.RunArgument, out: Output, setup: Setup) -> None:
    """Remove a stored run."""

    def remove() -> rteframe.Report:
        from rteframe._reports.report import Overview

        workspace = setup.workspace()
        removed = workspace.remove(run)
        lines = [f"Removed run {removed}."]
        # A run that the removed one had replaced is now back on the leaderboard.
        with suppress(rteframe.InputError):
            lines.append(f"{run} now means the earlier run {workspace.get(run).id}.")
        return Overview(lines, {"removed": removed})

    out.show(remove)
