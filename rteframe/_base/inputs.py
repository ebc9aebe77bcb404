"""The files that a job was made from, which its output must never replace.

Whatever reads a file for a job calls `note_inputs`. The job collects those paths, and its result keeps them.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from rteframe._base.errors import InputError


class _Job(NamedTuple):
    inputs: set[Path]
    outputs: Sequence[Path]


# One job can run inside another, as a function of the API does inside a command. The innermost comes last.
_jobs: ContextVar[tuple[_Job, ...]] = ContextVar("jobs", default=())


@contextmanager
def collecting_inputs(outputs: Sequence[Path] = ()) -> Iterator[set[Path]]:
    """Gives the inputs that a block notes. To note one of `outputs` is an error, so it shows before the long work."""
    job = _Job(set(), outputs)
    token = _jobs.set((*_jobs.get(), job))
    try:
        yield job.inputs
    finally:
        _jobs.reset(token)


def note_inputs(*paths: str | os.PathLike[str]) -> None:
    """Add files or folders to the inputs of the jobs in progress. A folder stands for all that it holds."""
    for job in _jobs.get():
        for path in paths:
            absolute = Path(path).absolute()
            if absolute in job.inputs or not job.inputs.isdisjoint(absolute.parents):
                continue
            job.inputs.add(absolute)
            for output in job.outputs:
                refuse_overwrite(output, [absolute])


def current_inputs() -> list[str]:
    """Those of the innermost job so far, sorted."""
    jobs = _jobs.get()
    return sorted(map(str, jobs[-1].inputs)) if jobs else []


def refuse_overwrite(output: Path, inputs: Iterable[str | Path]) -> None:
    """Raise where `output` is one of the inputs, by whatever path or link, or is a file inside one."""
    if not output.exists():
        return
    file = output.resolve()
    for source in inputs:
        if os.access(source, os.F_OK) and (file.samefile(source) or Path(source).resolve() in file.parents):
            raise InputError(f"{output} is an input, and is never overwritten. Name another file.")
