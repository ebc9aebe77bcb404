"""The pairs that a run gets wrong, in the order in which a reader should see them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._data.classes import CLASSES, ENTAILMENT
from rteframe._data.decisions import Decisions, Findings
from rteframe._metrics.answers import Answers

# Bounds the memory of a count, and keeps its sums exact in single precision.
_MEMBERS_AT_ONCE = 50_000


@frozen(eq=False)
class Mistakes:
    """A run's errors. The kinds of error take turns, and in each kind the most confident comes first."""

    positions: Ints
    # The class that the run answered.
    said: Ints
    # Not finite where the pair was not scored, or the run has only decisions.
    confidences: Floats
    findings: Findings


def mistakes_of(decisions: Decisions, findings: Findings | None) -> Mistakes:
    suspects = _suspects(decisions)
    answers = Answers.at(decisions, suspects)
    is_wrong = answers.gold != answers.predicted
    wrong = answers[is_wrong]
    order = _kinds_in_turn(wrong)
    positions = suspects[is_wrong][order]
    confidences = wrong.confidence[order] if decisions.ranked else np.full(len(order), np.nan)
    own_findings = {at: findings[at] for at in positions.tolist() if at in findings} if findings else {}
    return Mistakes(positions, wrong.predicted[order], confidences, own_findings)


def shared_errors(runs: Sequence[Mistakes]) -> dict[str, list[list[int]]]:
    """For every two runs, the number of pairs that both get `wrong`, and of those with the `same` wrong answer."""
    return {
        "wrong": _sizes_of_intersections([run.positions for run in runs]),
        "same": _sizes_of_intersections([run.positions.astype(np.int64) * len(CLASSES) + run.said for run in runs]),
    }


def _sizes_of_intersections(sets: Sequence[Ints]) -> list[list[int]]:
    members = np.unique(np.concatenate(sets))
    places = [np.searchsorted(members, np.sort(each)) for each in sets]
    sizes = np.zeros((len(sets), len(sets)), dtype=np.int64)
    for start in range(0, len(members), _MEMBERS_AT_ONCE):
        holds = np.zeros((len(sets), _MEMBERS_AT_ONCE), dtype=np.float32)
        for row, own in enumerate(places):
            first, end = np.searchsorted(own, [start, start + _MEMBERS_AT_ONCE])
            holds[row, own[first:end] - start] = 1
        sizes += (holds @ holds.T).astype(np.int64)
    return list(sizes.tolist())


def _suspects(decisions: Decisions) -> Ints:
    """The positions that could be wrong. In search, most pairs are neither entailed nor said to be."""
    side = decisions.side
    if side.task == "pairs":
        return side.labelled_positions()
    false_positives = decisions.positions[decisions.says_yes & (decisions.gold_class > ENTAILMENT)]
    return np.union1d(side.gold.positive, false_positives)


def _kinds_in_turn(wrong: Answers) -> Ints:
    false_positive = wrong.predicted == ENTAILMENT
    false_negative = wrong.gold == ENTAILMENT
    # With three classes, a run can also mix up neutral and contradiction.
    mixed_up = ~false_positive & ~false_negative
    doubt = np.where(false_positive, -wrong.confidence, wrong.confidence)
    turn = np.zeros(len(wrong), dtype=np.int64)
    for kind in map(np.flatnonzero, (false_positive, false_negative, mixed_up)):
        turn[kind[np.argsort(doubt[kind], kind="stable")]] = np.arange(len(kind))
    return np.argsort(turn, kind="stable")
