"""A system as the user describes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve, field, frozen

from rteframe._base.errors import PluginError
from rteframe._parts.entry import Entry, Kind
from rteframe._parts.registry import Registry


def several(given: Any) -> tuple[Any, ...]:
    """An argument that may be none, one or a list of things, as a tuple."""
    if given is None:
        return ()
    return tuple(given) if isinstance(given, list | tuple | range) else (given,)


@frozen
class System:
    """Scorers, a decider and what they work with. Each part is a spec, or a function, class or object.

    On top of a `preset`, scorers and expanders are added and the other parts replace the preset's.
    `without` names features that the decider does not get, such as `strings/dice`.
    """

    scorers: Sequence[Any] = field(default=(), converter=several)
    decider: Any = None
    normaliser: Any = field(default=None, kw_only=True)
    expanders: Sequence[Any] = field(default=(), converter=several, kw_only=True)
    retriever: Any = field(default=None, kw_only=True)
    preset: str | None = field(default=None, kw_only=True)
    name: str | None = field(default=None, kw_only=True)
    description: str = field(default="", kw_only=True)
    without: Sequence[str] = field(default=(), converter=several, kw_only=True)


def as_system(given: Any) -> System:
    """A system, from one or from its scorers alone."""
    return given if isinstance(given, System) else System(given)


def unfold(system: System, registry: Registry) -> System:
    """The system with its preset's parts written out."""
    if system.preset is None:
        return system
    entry = registry.entry("preset", system.preset)
    if not isinstance(entry.target, System):
        raise PluginError(f"preset {entry.name!r} of plugin {entry.plugin} is not an rteframe.System.")
    base = unfold(_with_own_parts(entry, registry), registry)
    return evolve(
        base,
        scorers=(*base.scorers, *system.scorers),
        decider=base.decider if system.decider is None else system.decider,
        normaliser=base.normaliser if system.normaliser is None else system.normaliser,
        expanders=(*base.expanders, *system.expanders),
        retriever=base.retriever if system.retriever is None else system.retriever,
        name=system.name,
        without=(*base.without, *system.without),
    )


def _with_own_parts(preset: Entry, registry: Registry) -> System:
    """A preset's system, in which a name means its own plugin's part wherever it could mean another's."""
    system: System = preset.target
    plugin = preset.plugin
    assert plugin

    def own(kind: Kind, given: Any) -> Any:
        if type(given) is not str:
            return given
        name, colon, options = given.partition(":")
        # A preset that is called `PLUGIN/NAME` gives the same run whichever other plugins are loaded.
        if "/" in preset.name or registry.is_shared(kind, name):
            for qualified in registry.offered_by(plugin, kind):
                if qualified.endswith(f"/{name}"):
                    return qualified + colon + options
        return given

    if plugin.built_in:
        return system
    return evolve(
        system,
        scorers=[own("scorer", each) for each in system.scorers],
        decider=own("decider", system.decider),
        normaliser=own("normaliser", system.normaliser),
        expanders=[own("expander", each) for each in system.expanders],
        retriever=own("retriever", system.retriever),
        preset=own("preset", system.preset),
    )
