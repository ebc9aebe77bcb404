"""The parts that the loaded plugins offer, by kind and name."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint
from itertools import chain
from types import ModuleType
from typing import Any

import pluggy
from attrs import evolve

from rteframe import hookspecs
from rteframe._base.errors import InputError
from rteframe._base.messages import describe_exception, shorten, suggestion, warn
from rteframe._parts.entry import KINDS, Entry, Kind
from rteframe._parts.plugins import ENTRY_POINT_GROUP, FilePlugin, Plugin, PluginSettings, discover
from rteframe._version import __version__

_KIND_OF_HOOK = {f"rteframe_{kind}s": kind for kind in KINDS}
_MOST_RIVALS = 3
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
        self.enabled = [each for each in self._plugins if settings.disabled.isdisjoint([each.name, each.package])]
        for plugin in [_CORE, *self.enabled]:
            self._load(plugin)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_registry, (self.settings,)

    def entries(self, kind: Kind | None = None) -> list[Entry]:
        """Every part of one kind, or of all kinds. One that shares its name is `PLUGIN/NAME`, unless it is built in."""
        entries = []
        for each in [kind] if kind else KINDS:
            for name, same_name in self._entries[each].items():
                for entry in same_name:
                    rivals = [other for other in self._claimants(each, name) if other is not entry]
                    keeps_name = entry.built_in or not rivals
                    entries.append(entry if keeps_name else _qualified(entry))
        return entries

    def names(self, kind: Kind) -> list[str]:
        return [entry.name for entry in self.entries(kind)]

    def offered_by(self, plugin: Plugin, kind: Kind) -> list[str]:
        """A plugin's parts of one kind, each as `PLUGIN/NAME`."""
        every = chain.from_iterable(self._entries[kind].values())
        return [_qualified(entry).name for entry in every if entry.plugin is plugin]

    def is_shared(self, kind: Kind, name: str) -> bool:
        """Whether several plugins offer a part of this kind and name."""
        return len(self._entries[kind].get(name, [])) > 1

    def entry(self, kind: Kind, name: str) -> Entry:
        """The part of this kind that is called `NAME` or `PLUGIN/NAME`. Either may follow `KIND/`."""
        offered = self._answering_to(kind, name)
        if not offered:
            name = name.removeprefix(f"{kind}/")
            raise InputError(f"there is no {kind} named {shorten(name)!r}. {self._hint_for(kind, name)}")
        if len(offered) > 1:
            rivals = " and ".join(str(entry.plugin) for entry in offered[:_MOST_RIVALS])
            choices = dict.fromkeys(_qualified(entry).name for entry in offered if "/" not in entry.name)
            advice = f"Say which, as in {next(iter(choices))}" if len(choices) > 1 else "Rename one file"
            raise InputError(
                f"the {kind} name {name!r} is taken by more than one plugin: {rivals}. "
                f"{advice}, or switch one off with --disable-plugin."
            )
        return offered[0]

    def find(self, name: str) -> Entry:
        """The part of any kind that `entry` would give for a name. Of several kinds, a scorer is meant."""
        kinds = [kind for kind in KINDS if self._answering_to(kind, name)]
        kinds = kinds or [kind for kind in KINDS if name.startswith(f"{kind}/")]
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
        """Each plugin that offers a part under a name that another has. In a folder, that is to be expected."""
        clashes = []
        for kind in KINDS:
            for name, same_name in self._entries[kind].items():
                first = self._claimants(kind, name)[0]
                for entry in same_name:
                    if entry is not first and entry.plugin and not _is_from_folder(first):
                        problem = f"offers {kind} {name!r}, as plugin {first.plugin} does."
                        clashes.append((entry.plugin, f"{problem} Call it {_qualified(entry).name}."))
        return clashes

    def first_problem(self, plugin: Plugin) -> str:
        """What first went wrong in loading a plugin. It is empty if nothing did."""
        return next((problem for each, problem in self.problems if each is plugin), "")

    def report(self) -> None:
        """Warn of whatever went wrong in loading."""
        for plugin, problem in self.problems + self.clashes():
            warn(f"plugin {plugin} {problem}")
        names = [plugin.name for plugin in self._plugins]
        packages = [plugin.package for plugin in self._plugins]
        for name in sorted(self.settings.disabled.difference(names, packages)):
            warn(f"there is no plugin {name!r} to switch off. {suggestion(name, names)}")

    def _claimants(self, kind: Kind, name: str) -> list[Entry]:
        """The parts that a plain name could mean.

        A folder's parts give way to all others. Otherwise one entry with a `stem` would break every system.
        """
        same_name = self._entries[kind].get(name, [])
        return [entry for entry in same_name if not _is_from_folder(entry)] or same_name

    def _answering_to(self, kind: Kind, name: str) -> list[Entry]:
        without_kind = name.removeprefix(f"{kind}/")
        if "/" in without_kind:
            return self._of_plugin(kind, without_kind)
        # A plugin may have the name of a kind, as the file `scorer.py` does.
        if self.is_shared(kind, without_kind):
            return self._of_plugin(kind, name) or self._claimants(kind, without_kind)
        return self._claimants(kind, without_kind)

    def _of_plugin(self, kind: Kind, qualified_name: str) -> list[Entry]:
        same_name = map(_qualified, self._entries[kind].get(qualified_name.rpartition("/")[2], []))
        return [entry for entry in same_name if entry.name == qualified_name]

    def _hint_for(self, kind: Kind, name: str) -> str:
        for plugin, problem in self.problems:
            if name.startswith(f"{plugin.name}/"):
                return f"Plugin {plugin} {problem}"
        other_kinds = [other for other in KINDS if name in self._entries[other]]
        if not other_kinds:
            return _hint(name, self.names(kind))
        plurals = " and the ".join(f"{other}s" for other in other_kinds)
        hint = f"{name} is among the {plurals}."
        if "preset" in other_kinds:
            hint += f' Use --preset {name}, or System(preset="{name}").'
        return hint

    def _load(self, plugin: Plugin) -> None:
        if isinstance(plugin, FilePlugin) and plugin.origin.fault:
            self.problems.append((plugin, plugin.origin.fault))
            return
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


def _qualified(entry: Entry) -> Entry:
    """The part under the name `PLUGIN/NAME`. In a spec, a colon would end the name."""
    assert entry.plugin
    return evolve(entry, name=f"{entry.plugin.name.replace(':', '-').strip()}/{entry.name}")


def _is_from_folder(entry: Entry) -> bool:
    return entry.plugin is not None and entry.plugin.from_folder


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
