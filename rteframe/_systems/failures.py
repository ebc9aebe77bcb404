"""Pairs that a scorer cannot score: saying so, counting them, and seeing early that none will work."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from attrs import define

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError, PluginError, ResourceError
from rteframe._base.messages import counted, warn
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime

# If so many pairs from all over the data fail, the fault is not theirs, and the rest are not paid for.
SAMPLE = 20
_WAY_OUT = "If only some pairs fail, --skip-failed goes on without them."
# The HTTP statuses of a time-out, a rate limit and the server's own errors.
_OUTAGE_STATUSES = (408, 429, *range(500, 600))


def sample_first(rows: Ints) -> list[Ints]:
    """An evenly spread sample of the rows, and the rest."""
    places = np.linspace(0, len(rows) - 1, SAMPLE).round().astype(int)
    return [rows[places], np.delete(rows, places)]


def _sentence(message: str) -> str:
    return message if message.endswith((".", "?", "!")) else f"{message}."


@define
class CircuitBreaker:
    """Hears how each batch went, and stops the work where that is due."""

    part: Part
    runtime: Runtime
    # How many pairs of the sample are still to fail; None once any pair has worked, or with no sample.
    doubted: int | None

    def hear(self, size: int, reasons: Sequence[str], sampled: bool) -> None:
        if reasons and not self.runtime.skip_failed:
            raise PluginError(reasons[0])
        if reasons and not self.runtime.charges.warned_of_failure:
            self.runtime.charges.warned_of_failure = True
            warn(f"{_sentence(reasons[0])} That pair is skipped, and so is any other that fails.")
        self.doubted = None if self.doubted is None or len(reasons) < size else self.doubted - size * sampled
        if self.doubted == 0:
            raise PluginError(
                f"{self.part} could score none of {SAMPLE} pairs from all over the data, so the rest were not tried. "
                f"For example, {_sentence(reasons[0])}"
            )


@contextmanager
def naming_the_way_out(runtime: Runtime) -> Iterator[None]:
    try:
        yield
    except (PluginError, InputError) as error:
        if runtime.skip_failed is False and not str(error).endswith(_WAY_OUT):
            error.args = (f"{_sentence(str(error))} {_WAY_OUT}",)
        raise


def _is_outage(error: BaseException) -> bool:
    """Whether an error, or one that led to it, is a time-out, a lost connection, a rate limit or a server's error."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    if any(isinstance(each, ConnectionError | TimeoutError) for each in chain):
        return True
    # HTTP libraries put the status on their error or on its response, under one of two names.
    holders = [*chain, *(getattr(each, "response", None) for each in chain)]
    statuses = [getattr(holder, name, None) for holder in holders for name in ("status_code", "status")]
    return any(isinstance(status, int) and status in _OUTAGE_STATUSES for status in statuses)


@contextmanager
def stopping_on_outage() -> Iterator[None]:
    """A skipped pair counts as a no. An outage says nothing of the pair, so it stops the job instead."""
    try:
        yield
    except PluginError as error:
        if not _is_outage(error):
            raise
        raise ResourceError(
            f"{_sentence(str(error))} That is no fault of the pair, so the job has stopped. "
            "When you run it again, the scores that were cached are not asked for twice."
        ) from error


def failed_rows(scores: Features) -> Ints:
    return np.flatnonzero(np.isnan(scores[:]).any(axis=1)) if scores.columns else np.arange(len(scores))


def left_out(asked: Ints, decided: Ints, runtime: Runtime) -> Ints | None:
    return np.setdiff1d(asked, decided, assume_unique=True) if runtime.skip_failed else None


def count_failures(scores: Features, pairs: Pairs, runtime: Runtime) -> None:
    """By id, as several scorers, folds or claims may fail on one pair."""
    runtime.account.failed_pairs.update(pairs.take(failed_rows(scores)).ids)


def failures_of(runtime: Runtime) -> int:
    return len(runtime.account.failed_pairs)


def training_notes(failed: int) -> list[str]:
    if not failed:
        return []
    return [f"{counted(failed, 'training pair')} could not be scored, and took no part in training."]
