"""What scorers say that their work used, such as calls and tokens."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[Counter[str]] = ContextVar("usage")


def report_usage(**amounts: float) -> None:
    """From inside a scorer, add to the run's `usage`, as in `report_usage(calls=1, input_tokens=240)`."""
    _collected.get(Counter()).update({name: float(amount) for name, amount in amounts.items()})


@contextmanager
def collecting_usage() -> Iterator[Counter[str]]:
    """Gives the sums of what is reported during the block."""
    usage: Counter[str] = Counter()
    token = _collected.set(usage)
    try:
        yield usage
    finally:
        _collected.reset(token)
