"""The process's stdout and stderr: only the result reaches the one, and a fault in either stops no job."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from rteframe._base.errors import InputError
from rteframe.cli import descriptors


class _ForgivingWriter(io.RawIOBase):
    """Writes until a write fails, then keeps that failure and drops the rest."""

    def __init__(self, descriptor: int, shared: int) -> None:
        self._file = open(descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115 - it lasts as the process does
        self._shared = shared
        self.failure: OSError | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._file.isatty()

    def fileno(self) -> int:
        """The descriptor for those who write past this object, such as a subprocess."""
        return self._shared

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.failure else self._write_when_ready(data)
        except OSError as error:
            self.failure = error
            return len(data)

    def _write_when_ready(self, data: Any) -> int:
        # A parent process may have made the pipe non-blocking.
        while (written := self._file.write(data)) is None:
            import select

            select.select([], [self._file], [])
        return written


class _State:
    """Set only where rteframe is the process's main program."""

    writer: _ForgivingWriter | None = None
    stdout_was_closed = False


def _text(writer: _ForgivingWriter, former: TextIO | None, line_buffering: bool) -> TextIO:
    encoding = former.encoding if former else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(writer), encoding, "backslashreplace", line_buffering=line_buffering)


@contextmanager
def taken_over() -> Iterator[None]:
    """Make `sys.stdout` the only way to the real stdout. That is never undone, as plugins may write at exit."""
    _State.stdout_was_closed = sys.stdout is None
    descriptors.fill_closed()
    stdout, stderr = descriptors.divert()
    if os.isatty(stdout) and not os.isatty(stderr):
        # Rich asks the standard descriptors for the width, and perhaps none is the terminal now.
        with suppress(OSError):
            os.environ.setdefault("COLUMNS", str(os.get_terminal_size(stdout).columns or 80))
    _State.writer = _ForgivingWriter(stdout, stdout)
    sys.stdin = sys.stdin or io.StringIO()
    sys.stderr = _text(_ForgivingWriter(stderr, descriptors.STDERR), sys.stderr, line_buffering=True)
    sys.stdout = result = _text(_State.writer, sys.stdout, line_buffering=False)
    try:
        yield
    finally:
        sys.stdout = sys.stderr
        result.flush()


@contextmanager
def prints_diverted() -> Iterator[TextIO]:
    """Send whatever is printed to stderr, and give the stream for the result."""
    result = sys.stdout
    if _State.writer:
        sys.stdout = sys.stderr  # For good, as a plugin's thread may go on printing.
    with redirect_stdout(sys.stderr):
        yield result


def require_stdout() -> None:
    if _State.stdout_was_closed:
        raise InputError("stdout is closed. Name a file with --output.")


def while_wanted(pieces: Iterable[str]) -> Iterator[str]:
    """The pieces of a result, until stdout takes no more."""
    for piece in pieces:
        if _State.writer and _State.writer.failure:
            return
        yield piece


def stdout_failure() -> OSError | None:
    """What kept the result from being written. A reader that has had enough is no failure."""
    failure = _State.writer.failure if _State.writer else None
    return None if isinstance(failure, BrokenPipeError) else failure
