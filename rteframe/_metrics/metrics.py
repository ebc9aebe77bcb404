"""The metrics that the loaded plugins offer, computed from a run's decisions when it is viewed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from attrs import frozen

from rteframe._base.arrays import compact
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import shorten, suggestion, warn
from rteframe._data.decisions import Decisions
from rteframe._data.layout import pick
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import BoundMetric, Summed, Whole
from rteframe._metrics.released import RELEASED, Figures
from rteframe._parts.factory import Factory
from rteframe._parts.options import options_of
from rteframe._parts.part import Part


def _key(name: str) -> str:
    return name.replace("-", "_")


def measure_of(part: Part) -> BoundMetric:
    if part.entry.plugin and _key(part.name) in RELEASED:
        return RELEASED[_key(part.name)]
    route = Summed if hasattr(part.instance, "statistics") else Whole
    return route(_key(part.name) + part.label.removeprefix(part.name), part.instance, part.guard)


@contextmanager
def _left_out_if_broken() -> Iterator[None]:
    try:
        yield
    except RteframeError as error:
        warn(f"{str(error).removesuffix('.')}. The metric is left out.")


@frozen(slots=False, eq=False)
class Metrics:
    # Plugins are loaded only once a metric of theirs is wanted.
    factory: Callable[[], Factory]

    def find(self, given: Any, others: Sequence[str] = ()) -> BoundMetric:
        """A metric by its spec, with hyphens or underscores; or a function, class or object.

        `others` are words that would have been accepted in its place.
        """
        released = isinstance(given, str) and _key(given) in RELEASED
        return RELEASED[_key(given)] if released else measure_of(self.part(given, others))

    def part(self, given: Any, others: Sequence[str] = ()) -> Part:
        if isinstance(given, str):
            name, colon, options = given.removeprefix("metric/").partition(":")
            known = {_key(each): each for each in self.factory().registry.names("metric")}
            if _key(name) not in known:
                hint = suggestion(name, [*known.values(), *others])
                raise InputError(f"there is no metric named {shorten(name)!r}. {hint}")
            given = known[_key(name)] + colon + options
        return self.factory().part("metric", given)

    @cached_property
    def _added(self) -> dict[str, BoundMetric]:
        """Every metric beyond the released ones, but for those that need an option."""
        factory, found = self.factory(), {}
        for entry in factory.registry.entries("metric"):
            if _key(entry.name) not in RELEASED and not any(
                each.required for each in options_of(entry.target).values()
            ):
                with _left_out_if_broken():
                    found[_key(entry.name)] = measure_of(factory.part("metric", entry.name))
        return found

    def applying(self, decisions: Decisions, asked: Sequence[BoundMetric] = ()) -> list[BoundMetric]:
        """The metrics beyond the released ones that apply to a run, with any that were asked for."""
        found = []
        for measure in (self._added | {each.key: each for each in asked if each.key not in RELEASED}).values():
            with _left_out_if_broken():
                found += [] if measure.obstacle(decisions) else [measure]
        return found

    def figures(self, decisions: Decisions, recorded: Figures, asked: Sequence[BoundMetric] = ()) -> Figures:
        """A record's figures, and then every other that applies."""
        answers = functools.cache(lambda confidences: Answers.of(decisions, confidences))
        added = values(self.applying(decisions, asked), lambda measure: answers(measure.reads_confidences))
        return recorded | {key: value for key, value in added.items() if key not in recorded}

    def by_group(
        self, decisions: Decisions, recorded: Mapping[str, Figures], asked: Sequence[BoundMetric] = ()
    ) -> dict[str, Figures]:
        """The same for each group."""
        answers, added = functools.cache(lambda confidences: Answers.of(decisions, confidences)), {}
        for measure in self.applying(decisions, asked):
            with _left_out_if_broken():
                added[measure.key] = values_by_group(measure, decisions, answers(measure.reads_confidences))
        return {group: own | {key: each[group] for key, each in added.items()} for group, own in recorded.items()}


def values(measures: Sequence[BoundMetric], answers: Callable[[BoundMetric], Answers]) -> Figures:
    found: Figures = {}
    for measure in measures:
        with _left_out_if_broken():
            found[measure.key] = measure.estimate(answers(measure)).value
    return found


def values_by_group(measure: BoundMetric, decisions: Decisions, answers: Answers | None = None) -> Figures:
    """One metric in each group that has a labelled pair."""
    side, answers = decisions.side, answers or measure.answers(decisions)
    groups, segments = compact(side.layout.hypotheses.group[answers.hypothesis])
    found = [None] * len(groups) if measure.obstacle(decisions) else measure.by_segment(answers, segments)
    return dict(zip(pick(side.layout.group_names, groups), found, strict=True))


bind = measure_of
