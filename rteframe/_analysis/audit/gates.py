"""The gates for CI. Each counts the answers that could not be scored against the log that it judges."""

from enum import Enum, auto
from typing import NamedTuple

from rteframe._analysis.audit.difference import Difference, RateName
from rteframe._analysis.audit.log import AuditedLog, Figures
from rteframe._analysis.audit.outcome import Outcome
from rteframe._analysis.audit.rates import Rate
from rteframe._metrics.resampling import TOLERANCE


class Status(Enum):
    PASSED = auto()
    FAILED = auto()
    # The figure itself passes, but would not if the answers that could not be scored went against it.
    FAILED_ON_UNSCORED = auto()


class LimitGate(NamedTuple):
    """`--fail-above`."""

    status: Status
    log: AuditedLog
    limit: float
    of: RateName
    rate: Rate
    # The rate if every answer that could not be scored were unsupported.
    at_worst: float


class WorseGate(NamedTuple):
    """`--fail-if-worse`."""

    status: Status
    # The difference that decided it.
    difference: Difference


def limit_gate(log: AuditedLog, limit: float) -> LimitGate:
    figures = log.figures
    of: RateName = "unsupported_rate" if figures.unsupported_rate else "flagged_rate"
    rate = _rate(figures, of)
    at_worst = rate.value + (1 - rate.value) * _failed_share(figures)
    status = Status.PASSED
    if rate.value > limit + TOLERANCE:
        status = Status.FAILED
    elif at_worst > limit + TOLERANCE:
        status = Status.FAILED_ON_UNSCORED
    return LimitGate(status, log, limit, of, rate, at_worst)


def worse_gate(outcome: Outcome) -> WorseGate:
    """It fails where the second log is significantly worse.

    A few labels give a wide interval, in which a real rise can hide. So they overrule a significant rise in the flagged
    rate only if their interval rules out a rise of that size.
    """
    difference, flagged = outcome.difference, outcome.flagged_difference
    assert difference is not None
    assert flagged is not None
    standing = [difference]
    if flagged.value <= difference.interval[1]:
        standing.append(flagged)
    for each in standing:
        if each.is_significant and each.value > 0:
            return WorseGate(Status.FAILED, each)
    for each in standing:
        shift = _largest_shift(outcome, each.of)
        if shift and each.interval[0] + shift > 0:
            return WorseGate(Status.FAILED_ON_UNSCORED, each)
    return WorseGate(Status.PASSED, difference)


def _failed_share(figures: Figures) -> float:
    return figures.failed / figures.answers


def _largest_shift(outcome: Outcome, of: RateName) -> float:
    """How far the difference would rise if A's unscored answers were all supported, and B's all unsupported."""
    first, second = (log.figures for log in outcome.logs)
    return _rate(first, of).value * _failed_share(first) + (1 - _rate(second, of).value) * _failed_share(second)


def _rate(figures: Figures, of: RateName) -> Rate:
    """The flagged rate stands in for a corrected one that only the paired answers have."""
    if of == "unsupported_rate" and figures.unsupported_rate:
        return figures.unsupported_rate
    assert figures.flagged_rate is not None
    return figures.flagged_rate
