"""Making descriptors 0, 1 and 2 safe for what Python cannot catch: C libraries, subprocesses and workers."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

STDIN, STDOUT, STDERR = range(3)
_MOST_LINKS = 40


def fill_closed() -> None:
    """Open the null device in place of each closed one, as the next file to be opened would take its number."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def divert() -> tuple[int, int]:
    """Lead 1 and 2 to stderr in a way that no write fails, and give copies of what they were."""
    stdout, stderr = os.dup(STDOUT), os.dup(STDERR)
    try:
        os.write(STDERR, b"")
    except OSError:
        _replace_stderr(os.open(os.devnull, os.O_WRONLY))
    mode = os.fstat(STDERR).st_mode
    if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
        with suppress(OSError):  # The job can go on without a relay.
            _relay_stderr()
    os.dup2(STDERR, STDOUT)
    return stdout, stderr


def _replace_stderr(descriptor: int) -> None:
    os.dup2(descriptor, STDERR)
    os.close(descriptor)


def _relay_stderr() -> None:
    """Put a process before the pipe that goes on reading once the pipe's own reader has left.

    A thread would not do: C code may write while it holds the GIL, or after Python has finished.
    """
    shell, cat = (shutil.which(name, path=os.defpath) for name in ("sh", "cat"))
    if shell and cat and hasattr(os, "posix_spawn"):
        reader, writer = os.pipe()
        os.posix_spawn(
            shell,
            [shell, "-c", f"trap '' INT; exec >&2 2>/dev/null; {cat}; exec {cat} >/dev/null"],
            {},
            file_actions=[(os.POSIX_SPAWN_DUP2, reader, STDIN)],
        )
        os.close(reader)
        _replace_stderr(writer)


def names_stdout(path: Path) -> bool:
    """Whether a path, such as /dev/stdout, leads to descriptor 1."""
    for _ in range(_MOST_LINKS):
        if path.name == str(STDOUT) and path.parent.resolve() == Path("/dev/fd").resolve():
            return True
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return False
