"""Array types, and ragged arrays laid end to end."""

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
_LIMITING = threading.RLock()


def spans(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """For every place in every span: which span it is in, and the place."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner]


def chunks(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget`, so that memory stays bounded."""
    cuts = [0, *(np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1).tolist(), len(costs)]
    return map(slice, cuts, cuts[1:])


def ratio(numerator: Any, denominator: Any) -> Floats:
    """The quotient, and 0 where the denominator is."""
    quotient: Floats = np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)
    return quotient


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS's threads would add up in an order that depends on their number, and so on --jobs."""
    from threadpoolctl import threadpool_limits

    # The limit is the whole process's, so one caller must not lift it under another.
    with _LIMITING, threadpool_limits(1):
        yield
