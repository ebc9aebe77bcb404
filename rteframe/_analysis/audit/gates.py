"""The gates for CI. Each counts the answers that could not be scored against the log that it judges."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from rteframe._analysis.audit.difference import Difference, Matched, RateName
from rteframe._analysis.audit.log import AuditedLog, Figures
from rteframe._analysis.audit.outcome import Outcome
from rteframe._analysis.audit.rates import Rate
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._metrics.resampling import TOLERANCE

# With fewer, the exact paired test is not significant even if every one of them got worse.
_FEWEST_CLUSTERS = 6


class Status(Enum):
    PASSED = auto()
    FAILED = auto()
    # The figure itself passes, but would not if the answers that could not be scored went against it.
    FAILED_ON_UNSCORED = auto()
    # The rate passes, but the answers that are labelled unsupported are by themselves above the limit.
    FAILED_ON_LABELS = auto()
    # The questions of both logs pass, but the second log is worse with its other answers.
    FAILED_ON_UNMATCHED = auto()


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
    # However the labels were picked, the true rate is at least this.
    known = log.labelled_unsupported / len(log.observations)
    highest = max(rate.value, known)
    at_worst = highest + (1 - highest) * _failed_share(figures)
    status = Status.PASSED
    if rate.value > limit + TOLERANCE:
        status = Status.FAILED
    elif known > limit + TOLERANCE:
        status = Status.FAILED_ON_LABELS
    elif at_worst > limit + TOLERANCE:
        status = Status.FAILED_ON_UNSCORED
    return LimitGate(status, log, limit, of, rate, at_worst)


def worse_gate(outcome: Outcome) -> WorseGate:
    """It fails where the second log is significantly worse, in the answers that were matched or as a whole."""
    matched = outcome.matched
    assert matched is not None
    differences = _deciding_differences(matched)
    for difference in differences:
        if difference.is_rise:
            return WorseGate(Status.FAILED, difference)
    for difference in differences:
        shift = _largest_shift(outcome, difference.of)
        if shift and difference.interval[0] + shift > 0:
            return WorseGate(Status.FAILED_ON_UNSCORED, difference)

    first, second = (log.observations for log in outcome.logs)
    if len(matched.second) < len(second):
        for difference in _deciding_differences(Matched(first, second, paired=False)):
            if difference.is_rise:
                return WorseGate(Status.FAILED_ON_UNMATCHED, difference)
    _require_enough_clusters(matched)
    return WorseGate(Status.PASSED, differences[0])


def _deciding_differences(matched: Matched) -> list[Difference]:
    """That of the corrected rates if there is one, and that of the flagged rates unless the labels overrule it.

    A few labels give a wide interval, in which a real rise can hide. So they overrule a rise in the flagged rate only
    if their interval rules out a rise of that size.
    """
    corrected, flagged = matched.difference("unsupported_rate"), matched.difference("flagged_rate")
    assert flagged is not None
    if corrected is None:
        return [flagged]
    if flagged.value > corrected.interval[1]:
        return [corrected]
    return [corrected, flagged]


def _require_enough_clusters(matched: Matched) -> None:
    """A log that was cut short must not pass for want of evidence."""
    clusters = min(len(np.unique(answers.units)) for answers in (matched.first, matched.second))
    if clusters < _FEWEST_CLUSTERS:
        questions = counted(clusters, "question or cluster", "questions or clusters")
        raise InputError(
            f"--fail-if-worse can compare only {questions} of related answers, which is too few to show a rise. "
            f"It needs at least {_FEWEST_CLUSTERS}. Check that both logs are whole."
        )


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
