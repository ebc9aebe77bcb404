"""`rteframe remove`."""

import rteframe
from rteframe.cli import options
from rteframe.cli.options import Setup
from rteframe.cli.output import Output


def command(run: options.RunArgument, out: Output, setup: Setup) -> None:
    """Remove a stored run."""

    def remove() -> rteframe.Report:
        from rteframe._reports.report import Overview

        removed = setup.workspace().remove(run)
        return Overview([f"Removed run {removed}."], {"removed": removed})

    out.show(remove)
