"""Pairs that a scorer cannot score: saying so, counting them, and seeing early that none will work."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from attrs import define

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError, PluginError, ResourceError
from rteframe._base.messages import counted, warn
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._systems.score_matrix import Batch

# If so many pairs from all over the data fail, the fault is not theirs, and the rest are not paid for.
SAMPLE_SIZE = 20
_ADVICE = "If only some pairs fail, --skip-failed goes on without them."
# The HTTP statuses of a time-out, a rate limit and the server's own errors.
_OUTAGE_STATUSES = (408, 429, *range(500, 600))


def split_off_sample(rows: Ints) -> tuple[Ints, Ints]:
    """An evenly spread sample of the rows, and the rest."""
    places = np.linspace(0, len(rows) - 1, SAMPLE_SIZE).round().astype(int)
    return rows[places], np.delete(rows, places)


@define
class CircuitBreaker:
    """Stops the job at the first failed pair. If those are skipped, it stops when all of the sample has failed."""

    part: Part
    runtime: Runtime
    # How many of the first batches make up the sample. With none, a job that skips is never stopped.
    sample_batches: int
    _failed_in_sample: int = 0
    _has_scored: bool = False

    def record(self, number: int, batch: Batch) -> None:
        """Take note of a finished batch. `number` is its place among the batches."""
        if len(batch.failures) < len(batch.scores):
            self._has_scored = True
        if not batch.failures:
            return
        if not self.runtime.skip_failed:
            raise PluginError(batch.failures[0])
        example = _as_sentence(batch.failures[0])
        if not self.runtime.charges.warned_of_failure:
            self.runtime.charges.warned_of_failure = True
            warn(f"{example} That pair is skipped, and so is any other that fails.")
        if number < self.sample_batches:
            self._failed_in_sample += len(batch.failures)
        if self._failed_in_sample == SAMPLE_SIZE and not self._has_scored:
            raise PluginError(
                f"{self.part} could score none of {SAMPLE_SIZE} pairs from all over the data, "
                f"so the rest were not tried. For example, {example}"
            )


def _as_sentence(message: str) -> str:
    return message if message.endswith((".", "?", "!")) else f"{message}."


@contextmanager
def offering_skip_failed(runtime: Runtime) -> Iterator[None]:
    """Add advice to a scorer's error, in a job that has `--skip-failed` and was not given it."""
    try:
        yield
    except (PluginError, InputError) as error:
        if runtime.skip_failed is False and not str(error).endswith(_ADVICE):
            error.args = (f"{_as_sentence(str(error))} {_ADVICE}",)
        raise


@contextmanager
def stopping_on_outage() -> Iterator[None]:
    """A skipped pair counts as a no. An outage says nothing of the pair, so it stops the job instead."""
    try:
        yield
    except PluginError as error:
        if not any(_is_outage(cause) for cause in _causes(error)):
            raise
        raise ResourceError(
            f"{_as_sentence(str(error))} That is no fault of the pair, so the job has stopped. "
            "When you run it again, the scores that were cached are not asked for twice."
        ) from error


def _causes(error: BaseException) -> list[BaseException]:
    """The error and those that led to it, as its traceback would show them."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        context = None if link.__suppress_context__ else link.__context__
        link = link.__cause__ or context
    return chain


def _is_outage(error: BaseException) -> bool:
    """Whether an error is a time-out, a lost connection, a rate limit or a server's error."""
    if isinstance(error, ConnectionError | TimeoutError):
        return True
    # HTTP libraries put the status on their error or on its response, under one of two names.
    for source in (error, getattr(error, "response", None)):
        for name in ("status_code", "status"):
            status = getattr(source, name, None)
            if isinstance(status, int) and status in _OUTAGE_STATUSES:
                return True
    return False


def failed_rows(scores: Features) -> Ints:
    if not scores.columns:
        return np.arange(len(scores))
    return np.flatnonzero(np.isnan(scores[:]).any(axis=1))


def record_failed_pairs(scores: Features, pairs: Pairs, runtime: Runtime) -> None:
    runtime.account.failed_pairs.update(pairs.take(failed_rows(scores)).ids)


def failed_positions(asked: Ints, decided: Ints, runtime: Runtime) -> Ints | None:
    """The positions that got no decision; None in a job that a failed pair would have stopped."""
    if not runtime.skip_failed:
        return None
    return np.setdiff1d(asked, decided, assume_unique=True)


def training_notes(failed: int) -> list[str]:
    if not failed:
        return []
    return [f"{counted(failed, 'training pair')} could not be scored, and took no part in training."]
