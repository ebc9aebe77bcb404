"""Making descriptors 0, 1 and 2 safe for what Python cannot catch: C libraries, subprocesses and workers."""

import os
import select
from pathlib import Path

STDIN, STDOUT, STDERR = range(3)
_MOST_LINKS = 40


def fill_closed() -> None:
    """Open the null device in place of each closed one, as the next file to be opened would take its number."""
    descriptor = os.open(os.devnull, os.O_RDWR)
    while descriptor <= STDERR:
        os.set_inheritable(descriptor, True)
        descriptor = os.open(os.devnull, os.O_RDWR)
    os.close(descriptor)


def divert() -> tuple[int, int]:
    """Lead descriptor 1 to stderr, and give copies of what 1 and 2 were."""
    stdout, stderr = os.dup(STDOUT), os.dup(STDERR)
    if not _takes_writes(STDERR):
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, STDERR)
        os.close(null)
    os.dup2(STDERR, STDOUT)
    return stdout, stderr


def _takes_writes(descriptor: int) -> bool:
    try:
        os.write(descriptor, b"")
    except OSError:
        return False
    if not hasattr(select, "poll"):
        return True
    # A pipe whose reader has left takes an empty write, and shows its state only here.
    errors = select.poll()
    errors.register(descriptor, select.POLLERR)
    return not errors.poll(0)


def names_stdout(path: Path) -> bool:
    """Whether a path, such as /dev/stdout, leads to descriptor 1."""
    for _ in range(_MOST_LINKS):
        if path.name == str(STDOUT) and path.parent.resolve() == Path("/dev/fd").resolve():
            return True
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return False
