"""What surrounds every command: messages on stderr, and the exit status."""

import errno
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

import typer

from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import describe_exception, logger, printable, redact

_BAD_PATH = {errno.EACCES, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP}


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_INPUT = 2
    WORSE = 3
    INTERRUPTED = 130


def exit_status(error: BaseException) -> Exit:
    return Exit.WRONG_INPUT if isinstance(error, InputError) else Exit.FAILED


def exit_if_any_failed(failures: Sequence[tuple[str, RteframeError]]) -> None:
    """End a job that went on past its failures, and has reported them."""
    if failures:
        raise typer.Exit(min(exit_status(error) for _, error in failures))


def say(kind: str, message: str) -> None:
    print(f"{kind}: {printable(redact(message))}".replace("\r", ""), file=sys.stderr)


class _Messages(logging.Handler):
    """Says each message once: every fold may have the same warning."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message not in self._said:
            self._said.add(message)
            say({logging.INFO: "note", logging.WARNING: "warning"}.get(record.levelno, "error"), message)


def _explained(error: BaseException) -> RteframeError:
    if isinstance(error, RteframeError):
        return error
    # Even asking whether a path exists can fail, and what a plugin raises does not come here.
    if isinstance(error, OSError) and error.errno in _BAD_PATH and error.filename:
        return InputError(f"{error.filename}: cannot be used: {error.strerror}.")
    return RteframeError(f"{describe_exception(error)}. --debug shows where this came from.")


def _require_working_folder() -> None:
    try:
        Path.cwd()
    except FileNotFoundError as error:
        raise InputError("the working folder no longer exists. Change to one that does.") from error


@contextmanager
def reporting(debug: bool) -> Iterator[None]:
    handler, level = _Messages(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        _require_working_folder()
        yield
    except typer.Exit:
        raise
    except KeyboardInterrupt:
        say("stopped", "interrupted.")
        raise typer.Exit(Exit.INTERRUPTED) from None
    except BaseException as error:  # Even sys.exit(0) means that the job did not finish.
        if debug:
            import traceback

            say("debug", "".join(traceback.format_exception(error)))
        explained = _explained(error)
        say("error", str(explained))
        raise typer.Exit(exit_status(explained)) from None
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = True
