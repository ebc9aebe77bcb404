"""A system with every part found and every option checked, before any data is read."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import evolve, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import listing, warn
from rteframe._engine.system import System, unfold
from rteframe._parts.factory import DEFAULT_LANGUAGE, DEFAULT_NORMALISER, Factory, NormaliserView, reads_terms
from rteframe._parts.part import Part
from rteframe._parts.registry import Kind
from rteframe._parts.spec import format_value
from rteframe._version import __version__

DEFAULT_SCORER = "subvcos"
DEFAULT_DECIDER = "threshold"


@frozen(slots=False, eq=False)
class Step:
    """A scorer or retriever, with the normaliser that is in force for it."""

    part: Part
    view: NormaliserView
    factory: Factory

    @cached_property
    def spec(self) -> str:
        """The part with all its options, the normaliser among them."""
        if not reads_terms(self.part.entry):
            return self.part.identity
        return f"{self.part.identity}[{self.view.part.identity}]"

    @cached_property
    def plugins(self) -> set[str]:
        entries = [self.part.entry, *(expander.entry for expander in self.part.expanders)]
        # Any part may ask a sentence for any view, so every plugin that has a normaliser counts.
        entries += self.factory.registry.entries("normaliser")
        return {entry.plugin.identity for entry in entries if entry.plugin}

    @cached_property
    def identity(self) -> str:
        """All that decides what this step gives for a pair, short of its training data."""
        return " ".join([self.spec, self.factory.language, *sorted(self.plugins), __version__])

    @property
    def learns(self) -> bool:
        return hasattr(self.part.entry.target, "fit")

    @cached_property
    def wants_labels(self) -> bool:
        if not self.learns:
            return False
        parameters = inspect.signature(self.part.specimen.fit).parameters.values()
        return sum(p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters) > 1

    @property
    def cached(self) -> bool:
        return bool(self.part.trait("cache", False))


def make_step(factory: Factory, kind: Kind, given: Any, normaliser: Any = None, expanders: Sequence[Any] = ()) -> Step:
    part = factory.part(kind, given, expanders)
    part.main(part.specimen)
    if "normaliser" in part.written:
        normaliser = "+".join(part.written["normaliser"])
    elif normaliser is None:
        normaliser = part.values.get("normaliser") or ("lemma" if part.expanders else DEFAULT_NORMALISER)
    if "normaliser" in part.options and isinstance(normaliser, str):
        part = factory.part(kind, given, expanders, normaliser=normaliser)
    return Step(part, factory.view(normaliser), factory)


@frozen(slots=False, eq=False)
class Pipeline:
    name: str
    system: System
    scorers: tuple[Step, ...]
    decider: Part
    retriever: Step | None
    factory: Factory

    @cached_property
    def identity(self) -> str:
        """The system's share of a run's signature."""
        steps = [*self.scorers, *filter(None, [self.retriever])]
        plugins = set().union(*(step.plugins for step in steps))
        plugins |= {self.decider.entry.plugin.identity} if self.decider.entry.plugin else set()
        fields = [f"{step.part.entry.kind}={step.spec}" for step in steps]
        fields += [f"decider={self.decider.identity}", f"language={self.factory.language}"]
        return "|".join([*fields, f"plugins={format_value(sorted(plugins))}"])

    @cached_property
    def recipe(self) -> dict[str, Any] | None:
        """The arguments of a `System` that is this one, or None where a part has no spec."""
        system, factory = self.system, self.factory
        normaliser = factory.view(system.normaliser).part if system.normaliser is not None else None
        retriever = self.retriever.part if self.retriever else None
        scorers = [step.part for step in self.scorers]
        expanders = [factory.part("expander", expander) for expander in system.expanders]
        if any(part and not part.entry.plugin for part in [*scorers, *expanders, self.decider, normaliser, retriever]):
            return None
        return {
            "scorers": [part.recipe for part in scorers],
            "decider": self.decider.recipe,
            "normaliser": normaliser and normaliser.recipe,
            "expanders": [part.recipe for part in expanders],
            "retriever": retriever and retriever.recipe,
        }


def _scorers(system: System, factory: Factory) -> tuple[Step, ...]:
    steps, passed_in = [], Counter[str]()
    for scorer in system.scorers or [DEFAULT_SCORER]:
        step = make_step(factory, "scorer", scorer, system.normaliser, system.expanders)
        if step.part.entry.plugin is None:
            # Two lambdas, or two objects of one class, have no spec to tell them apart.
            passed_in[name := step.part.name] += 1
            if passed_in[name] > 1:
                entry = evolve(step.part.entry, name=f"{name}-{passed_in[name]}")
                step = evolve(step, part=evolve(step.part, entry=entry))
        steps.append(step)
    return tuple(steps)


def assemble(given: System, factory: Factory) -> Pipeline:
    system = unfold(given, factory.registry)
    scorers = _scorers(system, factory)
    if repeated := [label for label, times in Counter(s.part.label for s in scorers).items() if times > 1]:
        raise InputError(f"a system names each scorer once, and this one repeats {listing(repeated)}.")
    if system.expanders and not any("expander" in step.part.options for step in scorers):
        warn(f"the expanders have no effect, as {listing(step.part.name for step in scorers)} takes none.")
    decider = factory.part("decider", DEFAULT_DECIDER if system.decider is None else system.decider)
    if not (hasattr(decider.specimen, "fit") and hasattr(decider.specimen, "decide")):
        raise PluginError(f"{decider} needs the methods fit(features, labels, pairs) and decide(features, pairs).")
    retriever = None
    if system.retriever is not None:
        retriever = make_step(factory, "retriever", system.retriever, system.normaliser)
    return Pipeline(_name(given, factory, scorers), system, scorers, decider, retriever, factory)


def _name(system: System, factory: Factory, steps: Sequence[Step]) -> str:
    """The name given, or else one made of all that the user chose, as in `cosine+subvcos/lemma/logistic`."""
    if system.name:
        return system.name
    own = steps[len(steps) - len(system.scorers) :] if system.preset else steps
    words = ["+".join([*filter(None, [system.preset]), *(step.part.label for step in own)])]
    choices: list[tuple[Kind, Any]] = [("normaliser", system.normaliser)]
    choices += [("expander", expander) for expander in system.expanders]
    choices += [("retriever", system.retriever), ("decider", system.decider)]
    words += [factory.part(kind, given).label for kind, given in choices if given is not None]
    if words[-1] == DEFAULT_DECIDER and not system.preset:
        words.pop()
    if factory.language != DEFAULT_LANGUAGE:
        words.append(factory.language)
    if factory.seed:
        words.append(f"seed={factory.seed}")
    return "/".join(words)
