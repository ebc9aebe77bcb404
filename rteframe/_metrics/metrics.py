"""The metrics that the loaded plugins offer. They are computed from a run's decisions when it is viewed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from attrs import frozen

from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import shorten, suggestion, warn
from rteframe._data.decisions import Decisions
from rteframe._metrics.binding import binding_for, json_key
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.figures import Evaluator, Figures
from rteframe._metrics.standard import STANDARD
from rteframe._parts.factory import Factory
from rteframe._parts.part import Part


def bind(part: Part) -> BoundMetric:
    """A metric part as the core calls it. Its key in JSON is its name, followed by any options."""
    key = json_key(part.name) + part.label.removeprefix(part.name)
    binding = binding_for(part.instance, part.tags)
    return binding(key, part.instance, part.tags, part.guard)


@contextmanager
def left_out_if_broken() -> Iterator[None]:
    """A plugin's metric that fails is named in a warning, and the report goes on without it."""
    try:
        yield
    except RteframeError as error:
        warn(f"{str(error).removesuffix('.')}. The metric is left out.")


@frozen(slots=False, eq=False)
class Metrics:
    """Finds a workspace's metrics, and adds their figures to those that a run's record holds."""

    # Plugins are loaded only once a metric of theirs is wanted.
    factory: Callable[[], Factory]

    def find(self, given: Any, others: Sequence[str] = ()) -> BoundMetric:
        """A metric by its spec, with hyphens or underscores; or a function, class or object.

        `others` are words that would have been accepted in its place, for the suggestion after a misspelling.
        """
        if isinstance(given, str) and json_key(given) in STANDARD:
            return STANDARD[json_key(given)]
        return bind(self.part(given, others))

    def part(self, given: Any, others: Sequence[str] = ()) -> Part:
        if isinstance(given, str):
            name, colon, options = given.removeprefix("metric/").partition(":")
            names_by_key = {json_key(each): each for each in self.factory().registry.names("metric")}
            # The registry itself finds `PLUGIN/NAME`.
            if "/" not in name and json_key(name) not in names_by_key:
                hint = suggestion(name, [*names_by_key.values(), *others])
                raise InputError(f"there is no metric named {shorten(name)!r}. {hint}")
            given = names_by_key.get(json_key(name), name) + colon + options
        return self.factory().part("metric", given)

    def applying(self, decisions: Decisions, asked: Sequence[BoundMetric] = ()) -> list[BoundMetric]:
        """The metrics beyond the standard ones that apply to a run, with any that were asked for."""
        candidates = self._from_plugins | {metric.key: metric for metric in asked if metric.key not in STANDARD}
        applying = []
        for metric in candidates.values():
            with left_out_if_broken():
                if not metric.obstacle(decisions):
                    applying.append(metric)
        return applying

    def figures(self, decisions: Decisions, recorded: Figures, asked: Sequence[BoundMetric] = ()) -> Figures:
        """A record's figures, and then every other that applies."""
        evaluator = Evaluator(decisions)
        figures = dict(recorded)
        for metric in self.applying(decisions, asked):
            with left_out_if_broken():
                figures.setdefault(metric.key, evaluator.overall(metric))
        return figures

    def by_group(
        self, decisions: Decisions, recorded: Mapping[str, Figures], asked: Sequence[BoundMetric] = ()
    ) -> dict[str, Figures]:
        """For each group, a record's figures, and then every other that applies."""
        evaluator = Evaluator(decisions)
        figures = {group: dict(own) for group, own in recorded.items()}
        for metric in self.applying(decisions, asked):
            with left_out_if_broken():
                values = evaluator.by_group(metric)
                for group in figures:
                    figures[group][metric.key] = values[group]
        return figures

    @cached_property
    def _from_plugins(self) -> dict[str, BoundMetric]:
        """Every metric beyond the standard ones, except those that need an option."""
        factory = self.factory()
        found = {}
        for entry in factory.registry.entries("metric"):
            key = json_key(entry.name)
            if key in STANDARD or any(option.required for option in entry.options.values()):
                continue
            with left_out_if_broken():
                found[key] = bind(factory.part("metric", entry.name))
        return found
