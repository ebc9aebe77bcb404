"""A system with every part found and every option checked, before any data is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import listing, warn
from rteframe._parts.entry import Kind
from rteframe._parts.factory import DEFAULT_LANGUAGE, Factory
from rteframe._parts.part import Part
from rteframe._parts.settings import settings_of
from rteframe._parts.spec import format_value
from rteframe._systems.deciders import DEFAULT_DECIDER, Stamps, choose_decider
from rteframe._systems.system import System, as_system, unfold

DEFAULT_SCORER = "subvcos"


@frozen(slots=False, eq=False)
class Pipeline:
    """The parts of a system, ready to be fitted."""

    name: str
    # The system as the user gave it, and the same with its preset's parts spelt out.
    given: System
    system: System
    scorers: tuple[Part, ...]
    decider: Part
    retriever: Part | None
    factory: Factory
    # The name that was made of its parts, where the user gave none.
    default_name: str | None = None

    @property
    def name_is_given(self) -> bool:
        return self.name != self.default_name

    @cached_property
    def settings(self) -> dict[str, str]:
        """What may tell it from another system of its name."""
        found = {"scorer": "+".join(part.name for part in self.scorers), "decider": self.decider.name}
        for member in self.members:
            found |= settings_of(member)
        return found

    @property
    def parts(self) -> list[Part]:
        if self.retriever is None:
            return [*self.scorers, self.decider]
        return [*self.scorers, self.retriever, self.decider]

    @property
    def members(self) -> list[Part]:
        """The parts, with their normalisers and expanders."""
        return [member for part in self.parts for member in part.family()]

    @property
    def is_costly(self) -> bool:
        return any(part.is_costly for part in self.scorers)

    @property
    def learns(self) -> bool:
        return self.decider.tags.needs_training or any(part.learns for part in self.scorers)

    @cached_property
    def signature(self) -> str:
        """The system's share of a run's signature."""
        identities = [member.identity for member in self.members]
        plugins = {plugin for identity in identities for plugin in identity.plugins}
        fields = [f"{part.entry.kind}={part.identity.description}" for part in self.parts]
        if self.system.without:
            fields.append(f"without={_listed(self.system.without)}")
        fields.append(f"language={self.factory.language}")
        fields.append(f"plugins={_listed(plugin.signature() for plugin in plugins)}")
        versions = _listed(version for identity in identities for version in identity.versions)
        if versions:
            fields.append(f"versions={versions}")
        return "|".join(fields)

    def recipe(self) -> dict[str, Any] | None:
        """The arguments of a `System` that is this one, or None where a part has no spec."""
        normaliser = None
        if self.system.normaliser is not None:
            normaliser = self.factory.view(self.system.normaliser).part
        expanders = [self.factory.part("expander", expander) for expander in self.system.expanders]
        if any(part and not part.entry.plugin for part in [*self.members, *expanders, normaliser]):
            return None
        recipe: dict[str, Any] = {
            "scorers": [part.spec for part in self.scorers],
            "decider": self.decider.spec,
            "normaliser": normaliser.spec if normaliser else None,
            "expanders": [part.spec for part in expanders],
            "retriever": self.retriever.spec if self.retriever else None,
        }
        if self.system.without:
            recipe["without"] = list(self.system.without)
        return recipe


def _listed(names: Iterable[str]) -> str:
    return format_value(sorted(set(names)))


def assemble(given: Any, factory: Factory, stamps: Stamps | None = None) -> Pipeline:
    """The pipeline of a system. `stamps` are those of a stored run or a saved system that is being made again."""
    given = as_system(given)
    system = unfold(given, factory.registry)

    scorers = _make_scorers(system, factory)
    _check_distinct(scorers)
    if system.expanders and not _take_expanders(scorers):
        warn(f"the expanders have no effect, as {listing(part.name for part in scorers)} takes none.")

    decider = evolve(choose_decider(system.decider, scorers, factory, stamps), view=scorers[0].view)
    _check_decider(decider, factory.classes)

    retriever = None
    if system.retriever is not None:
        retriever = factory.part("retriever", system.retriever, system.normaliser)

    pipeline = Pipeline(given.name or "", given, system, scorers, decider, retriever, factory)
    if given.name:
        return pipeline
    name = _default_name(given, pipeline)
    return evolve(pipeline, name=name, default_name=name)


def _make_scorers(system: System, factory: Factory) -> tuple[Part, ...]:
    scorers = []
    passed_in: Counter[str] = Counter()
    for scorer in system.scorers or [DEFAULT_SCORER]:
        part = factory.part("scorer", scorer, system.normaliser, system.expanders)
        # Two lambdas, or two objects of one class, have no spec to tell them apart. So they are numbered.
        if part.entry.plugin is None:
            passed_in[part.name] += 1
            if passed_in[part.name] > 1:
                part = evolve(part, entry=evolve(part.entry, name=f"{part.name}-{passed_in[part.name]}"))
        scorers.append(part)
    return tuple(scorers)


def _check_distinct(scorers: Iterable[Part]) -> None:
    counts = Counter(part.label for part in scorers)
    repeated = [label for label, count in counts.items() if count > 1]
    if repeated:
        raise InputError(f"a system names each scorer once, and this one repeats {listing(repeated)}.")


def _check_decider(decider: Part, classes: int) -> None:
    if decider.tags.fit is None or decider.tags.decide is None:
        raise PluginError(f"{decider} needs the methods fit(features, labels, pairs) and decide(features, pairs).")
    if decider.classes != classes:
        raise InputError(
            f"{decider} knows only two classes. With --classes 3, use --decider logistic or --decider svm."
        )


def _take_expanders(parts: Iterable[Part]) -> bool:
    return any("expander" in member.options for part in parts for member in part.family())


def _default_name(system: System, pipeline: Pipeline) -> str:
    """A name made of the user's choices that have an effect, as in `cosine+subvcos/lemma/logistic`."""
    factory = pipeline.factory
    words = [_name_of_scorers(system, pipeline.scorers), *_names_of_other_parts(system, pipeline)]
    if words[-1] == DEFAULT_DECIDER and not system.preset:
        words.pop()
    if system.without:
        words.append(f"without={_listed(system.without)}")
    if any(member.tuned for member in pipeline.members):
        words.append(f"metric={factory.metric.part.label}")
    if factory.language != DEFAULT_LANGUAGE:
        words.append(factory.language)
    if factory.seed:
        words.append(f"seed={factory.seed}")
    return "/".join(words)


def _name_of_scorers(system: System, scorers: Sequence[Part]) -> str:
    """A preset's name stands for its own scorers, which come first."""
    labels = [part.label for part in scorers]
    if system.preset:
        from_preset = len(scorers) - len(system.scorers)
        labels = [system.preset, *labels[from_preset:]]
    return "+".join(labels)


def _names_of_other_parts(system: System, pipeline: Pipeline) -> list[str]:
    choices: list[tuple[Kind, Any]] = []
    if any(member.normaliser for member in pipeline.members):
        choices.append(("normaliser", system.normaliser))
    if _take_expanders(pipeline.scorers):
        choices += [("expander", expander) for expander in system.expanders]
    choices += [("retriever", system.retriever), ("decider", system.decider)]
    return [pipeline.factory.part(kind, given).label for kind, given in choices if given is not None]
