"""The parts that the loaded plugins offer, by kind and name."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint
from typing import Any, Literal, TypeAlias, get_args

import pluggy
from attrs import frozen

from rteframe import hookspecs
from rteframe._base.errors import InputError
from rteframe._base.messages import describe_exception, shorten, suggestion, warn
from rteframe._parts.plugins import ENTRY_POINT_GROUP, Plugin, PluginSettings, discover
from rteframe._parts.tags import ClassTags
from rteframe._version import __version__

Kind: TypeAlias = Literal[
    "reader", "normaliser", "expander", "scorer", "decider", "retriever", "metric", "dataset", "preset"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
_HOOKS = {f"rteframe_{kind}s": kind for kind in KINDS}
_SAMPLE_HOOK = '    @rteframe.hookimpl\n    def rteframe_scorers():\n        return {"NAME": NAME}'
# The metrics that every record holds, listed as any plugin's are. They cannot be switched off.
_CORE = Plugin("core", "rteframe", __version__, EntryPoint("core", "rteframe._metrics.released", ENTRY_POINT_GROUP))


@frozen(slots=False)
class Entry:
    """A part as its plugin offers it, before any options. One passed in from Python has no plugin."""

    kind: Kind
    name: str
    target: Any
    plugin: Plugin | None

    @property
    def built_in(self) -> bool:
        return self.plugin is not None and self.plugin.built_in

    @functools.cached_property
    def tags(self) -> ClassTags:
        return ClassTags(self.target, str(self))

    @property
    def reads_terms(self) -> bool:
        """Whether it is handed sentences, and reads their terms under the run's normaliser."""
        return self.kind in ("scorer", "retriever") and self.tags.reads_terms

    def __str__(self) -> str:
        source = f" of plugin {self.plugin}" if self.plugin else ""
        return f"{self.kind} {self.name!r}{source}"

    @property
    def documentation(self) -> str:
        return self.tags.documentation

    @property
    def description(self) -> str:
        return self.documentation.partition("\n")[0]


def takes(entry: Entry, setting: str) -> bool:
    """Whether a part lists one of the run's settings in `receives`, to get it as the option of that name."""
    listed = getattr(entry.target, "receives", ())
    return isinstance(listed, tuple | list | set | frozenset) and setting in listed


def _hint(wrong: str, names: Iterable[str]) -> str:
    if wrong.endswith(".py"):
        return f"Load a file with --plugin {wrong}, and name a part that its hook offers."
    return suggestion(wrong, names)


class Registry:
    def __init__(self, settings: PluginSettings) -> None:
        self.settings = settings
        self.problems: list[tuple[Plugin, str]] = []
        self._entries: dict[Kind, dict[str, list[Entry]]] = {kind: {} for kind in KINDS}
        plugins = list(discover(settings))
        switches = {id(p): {p.name, p.package} if settings.disabled else set() for p in plugins}
        self.unknown_disabled = settings.disabled.difference(*switches.values())
        self._plugin_names = [plugin.name for plugin in plugins]
        self._add(_CORE)
        for plugin in plugins:
            if not switches[id(plugin)] & settings.disabled:
                self._add(plugin)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_registry, (self.settings,)

    def report(self) -> None:
        """Warn of whatever went wrong in loading."""
        for plugin, problem in self.problems + self.clashes():
            warn(f"plugin {plugin} {problem}")
        for name in sorted(self.unknown_disabled):
            warn(f"there is no plugin {name!r} to switch off. {suggestion(name, self._plugin_names)}")

    def _add(self, plugin: Plugin) -> None:
        manager = pluggy.PluginManager("rteframe")
        manager.add_hookspecs(hookspecs)
        try:
            module = plugin.load()
            manager.register(module)
        except (Exception, SystemExit) as error:
            self.problems.append((plugin, f"failed to load: {describe_exception(error)}"))
            return
        callers = manager.get_hookcallers(module) or []
        hooked = {caller.name for caller in callers}
        for name in sorted(hooked - _HOOKS.keys()):
            self.problems.append((plugin, f"has an unknown hook, {name}. {suggestion(name, _HOOKS)}"))
        unmarked = sorted(name for name in _HOOKS.keys() - hooked if hasattr(module, name))
        self.problems += [(plugin, f"defines {name} without @hookimpl, so it is ignored.") for name in unmarked]
        if not hooked and not unmarked:
            self.problems.append((plugin, f"has no hook, so it offers nothing. For a scorer, add:\n{_SAMPLE_HOOK}"))
        for caller in callers:
            for implementation in caller.get_hookimpls() if caller.name in _HOOKS else ():
                self._call(plugin, caller.name, implementation)

    def _call(self, plugin: Plugin, hook: str, implementation: pluggy.HookImpl) -> None:
        try:
            parts = implementation.function()
            if not isinstance(parts, Mapping):
                raise TypeError(f"it returned {type(parts).__name__}, not a dict of name to part")
            for name in parts:
                if not isinstance(name, str) or not name or any(c in ":,+/|" or c.isspace() for c in name):
                    raise ValueError(f"{name!r} cannot name a part: use letters, digits and hyphens")
        except (Exception, SystemExit) as error:
            self.problems.append((plugin, f"failed in {hook}: {describe_exception(error)}"))
            return
        kind = _HOOKS[hook]
        for name, target in parts.items():
            self._entries[kind].setdefault(name, []).append(Entry(kind, name, target, plugin))

    def entries(self, kind: Kind | None = None) -> list[Entry]:
        by_kind = [self._entries[each] for each in KINDS if kind in (None, each)]
        return [entry for by_name in by_kind for offered in by_name.values() for entry in offered]

    def clashes(self) -> list[tuple[Plugin, str]]:
        """Each plugin that offers a part under a name that an earlier one has taken."""
        return [
            (
                rival.plugin,
                f"offers {rival.kind} {rival.name!r}, as plugin {first.plugin} does, so neither can be used.",
            )
            for by_name in self._entries.values()
            for first, *rivals in by_name.values()
            for rival in rivals
            if rival.plugin
        ]

    def names(self, kind: Kind) -> list[str]:
        return list(self._entries[kind])

    def entry(self, kind: Kind, name: str) -> Entry:
        name = name.removeprefix(f"{kind}/")
        offered = self._entries[kind].get(name, [])
        if len(offered) > 1:
            rivals = " and ".join(str(entry.plugin) for entry in offered)
            raise InputError(
                f"the {kind} name {name!r} is taken by more than one plugin: {rivals}. "
                "Rename one, or switch one off with --disable-plugin."
            )
        if not offered:
            others = [other for other in KINDS if name in self._entries[other]]
            hint = f"{name} is among the {others[0]}s." if others else _hint(name, self._entries[kind])
            hint += f' Use --preset {name}, or System(preset="{name}").' if others[:1] == ["preset"] else ""
            raise InputError(f"there is no {kind} named {shorten(name)!r}. {hint}")
        return offered[0]

    def find(self, name: str) -> Entry:
        """The part called `NAME` or `KIND/NAME`. Of several with one name, a scorer is the one meant."""
        kinds = [kind for kind in KINDS if name.startswith(f"{kind}/") or name in self._entries[kind]]
        # Metrics came later, and must not make another part's name ambiguous.
        kinds = [kind for kind in kinds if kind != "metric"] or kinds
        if len(kinds) > 1 and "scorer" in kinds:
            kinds.remove("scorer")
            warn(f"this is scorer/{name}. There is also {' and '.join(f'{kind}/{name}' for kind in kinds)}.")
            return self.entry("scorer", name)
        if len(kinds) > 1:
            raise InputError(f"{name!r} is ambiguous. Say {' or '.join(f'{kind}/{name}' for kind in kinds)}.")
        if not kinds:
            hint = _hint(name, {entry.name for entry in self.entries()})
            raise InputError(f"there is no part named {shorten(name)!r}. {hint}")
        return self.entry(kinds[0], name)


@functools.cache
def shared_registry(settings: PluginSettings) -> Registry:
    """The registry for some settings, loaded once a process."""
    return Registry(settings)
