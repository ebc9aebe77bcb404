"""Choosing a system's decider, so that it neither undoes its scorer's threshold nor ignores a metric."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from attrs import evolve

from rteframe._base.errors import InputError
from rteframe._parts.factory import Factory
from rteframe._parts.part import Part

DEFAULT_DECIDER = "threshold"
Stamps: TypeAlias = Sequence[Mapping[str, str]]
_METRIC_IN_STAMP = "option metric"


def choose_decider(given: Any, scorers: Sequence[Part], factory: Factory, stamps: Stamps | None = None) -> Part:
    """The decider that was asked for, or the default, with the run's metric only if it can tune that.

    `stamps` are those of a stored run or a saved system, which gets the decider that it was made with.
    """
    if given is None:
        given = DEFAULT_DECIDER
    decider = factory.part("decider", given)
    if stamps is None:
        _check_own_metric(decider)
        if _would_replace_threshold(decider, scorers):
            given = _keeping_threshold(decider, scorers[0])
            decider = factory.part("decider", given)
        gets_metric = can_tune(decider)
    else:
        gets_metric = _was_tuned(decider, stamps)
    if decider.tuned and not gets_metric:
        # The metric would otherwise be in the run's name and signature.
        return evolve(factory, metric=None).part("decider", given)
    return decider


def can_tune(part: Part) -> bool:
    """Whether it takes the run's metric, and its other options leave something to tune."""
    return "metric" in part.entry.tags.receives and part.tags.tunes_metric


def threshold_setter(decider: Part, scorers: Sequence[Part]) -> Part:
    """The part that settles where yes begins: the decider, unless that only keeps its scorer's threshold."""
    threshold = _own_threshold(scorers)
    if threshold is not None and _is_default(decider) and decider.values["value"] == threshold:
        return scorers[0]
    return decider


def _is_default(decider: Part) -> bool:
    return decider.name == DEFAULT_DECIDER and decider.entry.built_in


def _own_threshold(scorers: Sequence[Part]) -> float | None:
    """The score from which a lone scorer itself means yes."""
    if len(scorers) > 1:
        return None
    return scorers[0].tags.means_yes_from


def _would_replace_threshold(decider: Part, scorers: Sequence[Part]) -> bool:
    if _own_threshold(scorers) is None or not _is_default(decider) or decider.classes == 3:
        return False
    return decider.values["value"] is None and decider.values["precision"] is None


def _keeping_threshold(decider: Part, scorer: Part) -> str:
    """The spec of the decider that cuts where the scorer does."""
    if "metric" in decider.written or decider.values["per_group"]:
        raise InputError(
            f"{scorer.name} learns its own threshold, which {decider.label} would replace. "
            "Leave out --decider, and name what to tune with --metric."
        )
    return f"{DEFAULT_DECIDER}:value={_own_threshold([scorer])}"


def _check_own_metric(decider: Part) -> None:
    named = "metric" in decider.written and decider.values["metric"] is not None
    if named and not decider.tags.tunes_metric:
        reason = "with --classes 3" if decider.classes == 3 else "with those options"
        raise InputError(f"decider {decider.label} has nothing to tune {reason}. Leave out its metric=.")


def _was_tuned(decider: Part, stamps: Stamps) -> bool:
    """A stored system names the run's metric even where its decider never got it. Only the stamps tell."""
    metric = decider.identity.stamp.get(_METRIC_IN_STAMP)
    return any(stamp.get("name") == decider.name and stamp.get(_METRIC_IN_STAMP) == metric for stamp in stamps)
