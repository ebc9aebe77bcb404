"""Array types, and small array functions that several parts share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]
# An array holds one of three classes as its place here.
CLASSES = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = range(len(CLASSES))
_LIMITING = threading.RLock()


def spans(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Two arrays with an entry for each place in each span: the span's number, and the place."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    first_entries = np.cumsum(sizes) - sizes
    return owner, np.arange(len(owner)) + (starts - first_entries)[owner]


def run_starts(numbers: Ints) -> Ints:
    """Where each run of equal numbers starts. No number is negative."""
    return np.flatnonzero(np.diff(numbers, prepend=-1))


def chunks(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget`, so that memory stays bounded."""
    chunk_numbers = np.cumsum(costs) // budget
    starts = np.flatnonzero(np.diff(chunk_numbers)) + 1
    cuts = [0, *starts.tolist(), len(costs)]
    return map(slice, cuts, cuts[1:])


def ratio(numerator: Any, denominator: Any) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    quotient: Floats = np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)
    return quotient


def log_odds(probabilities: Any, least: float) -> Floats:
    """ln(p / (1 - p)), with each p kept at least `least` away from 0 and from 1."""
    kept = np.clip(probabilities, least, 1 - least)
    values: Floats = np.log(kept / (1 - kept))
    return values


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep BLAS to one thread. With more, the order of its sums would depend on their number, and so on --jobs."""
    from threadpoolctl import threadpool_limits

    # The limit is the whole process's, so one caller must not lift it under another.
    with _LIMITING, threadpool_limits(1):
        yield
