"""The command line. It only parses and prints: the work is done through the public API."""

import atexit
import gc
import os
import sys
import threading
from importlib import import_module
from typing import Annotated

import typer

import rteframe
from rteframe.cli import shell, streams
from rteframe.cli.help import App
from rteframe.cli.reporting import Exit, say

_JOBS = {
    "Evaluate and compare systems": ["run", "sweep", "leaderboard", "compare", "explain"],
    "Use a system on your own texts": ["audit", "predict", "score", "search"],
    "Manage runs, plugins and data": ["export", "import", "remove", "plugins", "data", "cache"],
}
_PANELS = {command: job for job, commands in _JOBS.items() for command in commands}


def _version(wanted: bool) -> None:
    if wanted:
        print(f"rteframe {rteframe.__version__}")
        raise typer.Exit


def _root(
    debug: shell.DebugFlag = False,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Evaluate textual entailment: does a text support a hypothesis?

    Start with:       rteframe run --scorer subvcos --decider threshold
    Try a scorer:     rteframe plugins new my-scorer
    Compare systems:  rteframe sweep --scorer subvcos --preset lexical
    Check answers:    rteframe audit log.jsonl
    """
    shell.State.debug = debug


def build_app(arguments: list[str]) -> typer.Typer:
    """The app, with only as much of it built as these arguments need."""
    app = App(
        callback=_root,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    named = next((argument for argument in arguments if not argument.startswith("-")), None)
    # The list of commands in --help needs no command's options, and Typer is slow to build those.
    listing_only = arguments in (["--help"], ["-h"])
    for name in [named] if named in _PANELS else _PANELS:
        command = import_module(f"rteframe.cli.{'import_' if name == 'import' else name}").command
        panel = _PANELS[name]
        if listing_only:
            summary = command.info.help if isinstance(command, typer.Typer) else command.__doc__
            app.command(name, help=summary, rich_help_panel=panel)(lambda: None)
        elif isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(shell.as_command(command))
    return app


def _abandon_threads() -> None:
    """Python waits for its threads at exit. After a second Ctrl-C, some may be in requests that nobody wants."""
    others = [thread for thread in threading.enumerate() if thread is not threading.main_thread()]
    if any(thread.name.startswith("ThreadPoolExecutor") for thread in others):
        sys.stderr.flush()
        os._exit(Exit.INTERRUPTED)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Without `arguments` this is the main program, and the process is its own to set up."""
    if arguments is not None:
        build_app(arguments)(arguments, prog_name="rteframe")
        return
    # Reading data makes millions of objects and no garbage, so frequent collections only cost time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    try:
        with streams.taken_over():
            main(sys.argv[1:])
    except SystemExit as stop:
        if stop.code == Exit.INTERRUPTED:
            _abandon_threads()
        raise
    finally:
        failure = streams.stdout_failure()
        if failure:
            say("error", f"stdout cannot be written: {failure.strerror}.")
            sys.exit(Exit.FAILED)
