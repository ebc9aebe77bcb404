"""Working out a run's record from its decisions."""

from typing import Any

import numpy as np

from rteframe._base.arrays import Ints, ratio, sum_by
from rteframe._base.hashing import digest
from rteframe._base.messages import logger
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side
from rteframe._data.trial import Trial
from rteframe._metrics import recorded, significance
from rteframe._metrics.answers import YES, Answers, gold_classes, labelled_positions
from rteframe._metrics.precision_curve import standard_errors_above_chance
from rteframe._metrics.released import COUNTED
from rteframe._store.record import Record

_CLEARLY_BELOW_CHANCE = -3
_BELOW_CHANCE = (
    "{system} is clearly below chance. On adversarial data, which is built to mislead, that is to be expected. "
    "On other data the labels may be reversed: check them with `rteframe data show`, and the reader's "
    "positive= option. A higher score must mean entailment."
)


def run_id(signature: str, given_name: str | None = None) -> str:
    """A name that the user gave is part of the id, so that one system can be entered under two."""
    return (digest(signature) if given_name is None else digest(signature, given_name))[:12]


def describe_side(side: Side) -> dict[str, Any]:
    counts = {"pairs": side.positive + side.negative, "positive": side.positive}
    if side.classes == 3 and side.gold.contradiction is not None:
        counts["contradiction"] = len(side.gold.contradiction)
    whole = {"sampled_from": side.sampled_from} if side.sampled_from else {}
    return {"name": side.name, **counts, "unlabelled": side.unlabelled, "hash": side.digest, **whole}


def _majority(trial: Trial) -> int:
    """The training side's commonest class; in search, the baseline always says yes."""
    known = trial.trained_on or describe_side(trial.train or trial.test)
    if trial.test.task == "search":
        return YES
    contradictions = known.get("contradiction", 0)
    return int(np.argmax([known["positive"], known["pairs"] - known["positive"] - contradictions, contradictions]))


def _baselines(test: Side, counts: Ints, answer: int) -> tuple[list[float], float]:
    """The main metric of always giving one answer, in each group and overall."""
    pairs, positive = counts.sum(axis=1), counts[:, 0] + counts[:, 2]
    if test.task == "search":
        above, below = 2 * positive, pairs + positive
    else:
        labelled = labelled_positions(test)
        right = labelled[gold_classes(test, labelled) == answer]
        above, below = np.bincount(test.layout.groups_at(right), minlength=len(pairs)), pairs
    return ratio(above, below).tolist(), float(ratio(above.sum(), below.sum()))


def record_of(name: str, signature: str, trial: Trial, decisions: Decisions, notes: list[str], **more: Any) -> Record:
    test = trial.test
    counts = sum_by(test.layout.hypotheses.group, decisions.counts)
    majority = _majority(trial)
    baselines, baseline = _baselines(test, counts, majority)
    sizes = {
        group: {"pairs": sum(row), "positive": row[0] + row[2], "baseline": own}
        for group, row, own in zip(test.groups, counts.tolist(), baselines, strict=True)
        if any(row)
    }
    if standard_errors_above_chance(decisions) < _CLEARLY_BELOW_CHANCE:
        # The stored warning names no system, as a board says whose it is.
        logger.warning("%s", _BELOW_CHANCE.format(system=name))
        more["warnings"] = [*more.get("warnings", []), _BELOW_CHANCE.format(system="The system")]
    return Record(
        id=run_id(signature, name if more.get("name_is_given") else None),
        name=name,
        signature=signature,
        table=trial.table,
        task=test.task,
        protocol=trial.protocol,
        classes=test.classes,
        unit=test.unit_column,
        limit=trial.data.limit,
        train_limit=trial.data.train_limit,
        benchmark=trial.benchmark,
        train=trial.trained_on if trial.train is None else describe_side(trial.train),
        test=describe_side(test),
        metrics=recorded.overall(decisions),
        scored_without_ranking=decisions.ranked and not decisions.has_ranking,
        baseline=baseline,
        majority=majority,
        groups=recorded.by_group(decisions),
        group_sizes=sizes,
        notes=[*trial.notes, *notes],
        failed=decisions.failed,
        **more,
    )


def precision_interval(decisions: Decisions) -> list[float] | None:
    """The exact interval over pairs; where pairs are not independent, widened to that over their units."""
    hits, false_alarms = decisions.counts.sum(axis=0).tolist()[:2]
    exact, answers = significance.exact_interval(hits, hits + false_alarms), Answers.of(decisions, confidences=False)
    low, high = (answers.units < answers.pairs and COUNTED["precision"].estimate(answers).interval) or exact
    return [min(low, exact[0]), max(high, exact[1])] if hits + false_alarms else None
