"""The parts that the loaded plugins offer, by kind and name."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint
from types import ModuleType
from typing import Any

import pluggy

from rteframe import hookspecs
from rteframe._base.errors import InputError
from rteframe._base.messages import describe_exception, shorten, suggestion, warn
from rteframe._parts.entry import KINDS, Entry, Kind
from rteframe._parts.plugins import ENTRY_POINT_GROUP, Plugin, PluginSettings, discover
from rteframe._version import __version__

_KIND_OF_HOOK = {f"rteframe_{kind}s": kind for kind in KINDS}
_SAMPLE_HOOK = '    @rteframe.hookimpl\n    def rteframe_scorers():\n        return {"NAME": NAME}'
# The metrics that every record holds, listed as any plugin's are. They cannot be switched off.
_CORE = Plugin("core", "rteframe", __version__, EntryPoint("core", "rteframe._metrics.standard", ENTRY_POINT_GROUP))


class Registry:
    """Loads the plugins. What goes wrong with one is kept in `problems`, and the others still work."""

    def __init__(self, settings: PluginSettings) -> None:
        self.settings = settings
        self.problems: list[tuple[Plugin, str]] = []
        self._entries: dict[Kind, dict[str, list[Entry]]] = {kind: {} for kind in KINDS}
        self._plugins = list(discover(settings))
        self._load(_CORE)
        for plugin in self._plugins:
            if plugin.name not in settings.disabled and plugin.package not in settings.disabled:
                self._load(plugin)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_registry, (self.settings,)

    def entries(self, kind: Kind | None = None) -> list[Entry]:
        """Every part of one kind, or of all kinds."""
        entries = []
        for each in [kind] if kind else KINDS:
            for same_name in self._entries[each].values():
                entries += same_name
        return entries

    def names(self, kind: Kind) -> list[str]:
        return list(self._entries[kind])

    def entry(self, kind: Kind, name: str) -> Entry:
        """The part of this kind that is called `NAME` or `KIND/NAME`."""
        name = name.removeprefix(f"{kind}/")
        offered = self._entries[kind].get(name, [])
        if not offered:
            raise InputError(f"there is no {kind} named {shorten(name)!r}. {self._hint_for(kind, name)}")
        if len(offered) > 1:
            rivals = " and ".join(str(entry.plugin) for entry in offered)
            raise InputError(
                f"the {kind} name {name!r} is taken by more than one plugin: {rivals}. "
                "Rename one, or switch one off with --disable-plugin."
            )
        return offered[0]

    def find(self, name: str) -> Entry:
        """The part of any kind that is called `NAME` or `KIND/NAME`. Of several with one name, a scorer is meant."""
        kinds = [kind for kind in KINDS if name.startswith(f"{kind}/") or name in self._entries[kind]]
        if not kinds:
            hint = _hint(name, {entry.name for entry in self.entries()})
            raise InputError(f"there is no part named {shorten(name)!r}. {hint}")
        if len(kinds) == 1:
            return self.entry(kinds[0], name)
        others = [f"{kind}/{name}" for kind in kinds if kind != "scorer"]
        if "scorer" not in kinds:
            raise InputError(f"{name!r} is ambiguous. Say {' or '.join(others)}.")
        warn(f"this is scorer/{name}. There is also {' and '.join(others)}.")
        return self.entry("scorer", name)

    def clashes(self) -> list[tuple[Plugin, str]]:
        """Each plugin that offers a part under a name that an earlier one has taken."""
        clashes = []
        for entry in self.entries():
            first = self._entries[entry.kind][entry.name][0]
            if entry is not first and entry.plugin:
                problem = f"offers {entry.kind} {entry.name!r}, as plugin {first.plugin} does, so neither can be used."
                clashes.append((entry.plugin, problem))
        return clashes

    def report(self) -> None:
        """Warn of whatever went wrong in loading."""
        for plugin, problem in self.problems + self.clashes():
            warn(f"plugin {plugin} {problem}")
        names = [plugin.name for plugin in self._plugins]
        packages = [plugin.package for plugin in self._plugins]
        for name in sorted(self.settings.disabled.difference(names, packages)):
            warn(f"there is no plugin {name!r} to switch off. {suggestion(name, names)}")

    def _hint_for(self, kind: Kind, name: str) -> str:
        other_kinds = [other for other in KINDS if name in self._entries[other]]
        if not other_kinds:
            return _hint(name, self._entries[kind])
        plurals = " and the ".join(f"{other}s" for other in other_kinds)
        hint = f"{name} is among the {plurals}."
        if "preset" in other_kinds:
            hint += f' Use --preset {name}, or System(preset="{name}").'
        return hint

    def _load(self, plugin: Plugin) -> None:
        manager = pluggy.PluginManager("rteframe")
        manager.add_hookspecs(hookspecs)
        try:
            module = plugin.load()
            manager.register(module)
        except (Exception, SystemExit) as error:
            self.problems.append((plugin, f"failed to load: {describe_exception(error)}"))
            return
        hooks = manager.get_hookcallers(module) or []
        for problem in _hook_problems(module, {hook.name for hook in hooks}):
            self.problems.append((plugin, problem))
        for hook in hooks:
            if hook.name in _KIND_OF_HOOK:
                for implementation in hook.get_hookimpls():
                    self._add_parts(plugin, hook.name, implementation)

    def _add_parts(self, plugin: Plugin, hook: str, implementation: pluggy.HookImpl) -> None:
        try:
            parts = _checked_parts(implementation.function())
        except (Exception, SystemExit) as error:
            self.problems.append((plugin, f"failed in {hook}: {describe_exception(error)}"))
            return
        kind = _KIND_OF_HOOK[hook]
        for name, target in parts.items():
            self._entries[kind].setdefault(name, []).append(Entry(kind, name, target, plugin))


@functools.cache
def shared_registry(settings: PluginSettings) -> Registry:
    """The registry for some settings, loaded once a process."""
    return Registry(settings)


def _hook_problems(module: ModuleType, marked: set[str]) -> list[str]:
    """`marked` has the names of the module's functions that have `@hookimpl`."""
    unknown = sorted(marked - _KIND_OF_HOOK.keys())
    unmarked = sorted(name for name in dir(module) if name in _KIND_OF_HOOK and name not in marked)
    problems = [f"has an unknown hook, {name}. {suggestion(name, _KIND_OF_HOOK)}" for name in unknown]
    problems += [f"defines {name} without @hookimpl, so it is ignored." for name in unmarked]
    if not marked and not unmarked:
        problems.append(f"has no hook, so it offers nothing. For a scorer, add:\n{_SAMPLE_HOOK}")
    return problems


def _checked_parts(returned: object) -> Mapping[str, Any]:
    if not isinstance(returned, Mapping):
        raise TypeError(f"it returned {type(returned).__name__}, not a dict of name to part")
    for name in returned:
        if not isinstance(name, str) or not name or any(each in ":,+/|" or each.isspace() for each in name):
            raise ValueError(f"{name!r} cannot name a part: use letters, digits and hyphens")
    return returned


def _hint(wrong: str, names: Iterable[str]) -> str:
    if wrong.endswith(".py"):
        return f"Load a file with --plugin {wrong}, and name a part that its hook offers."
    return suggestion(wrong, names)
