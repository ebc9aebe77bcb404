"""Plugin files as the entries of a shared task: the systems that they offer, and the files that cannot be loaded."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import TypeAlias

from attrs import evolve

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError, PluginError, RteframeError
from rteframe._parts.plugin_files import PluginFile
from rteframe._parts.plugins import FilePlugin, PluginSettings
from rteframe._parts.registry import Registry
from rteframe._runtime.time_limit import TimeLimit
from rteframe._systems.system import System

_Failures: TypeAlias = list[tuple[str, RteframeError]]


def with_entries(systems: Sequence[System] | None, registry: Registry) -> tuple[list[System], _Failures]:
    """The systems to run, and the failures of the files that enter none. Without `systems`, they are the entries.

    Beside a folder of entries, systems that name no scorer or preset give their other parts to each entry.
    """
    if systems is None:
        return _entered_systems(registry)
    has_folder = any(file.from_folder for file in registry.settings.files)
    if not systems or not has_folder or any(system.scorers or system.preset or system.name for system in systems):
        return list(systems), []
    entries, failures = _entered_systems(registry)
    if not entries:
        return list(systems), []
    crossed = product(entries, systems)
    return [evolve(rest, scorers=each.scorers, preset=each.preset, name=each.name) for each, rest in crossed], failures


def _entered_systems(registry: Registry) -> tuple[list[System], _Failures]:
    """Each plugin file's presets or, if it has none, each of its scorers; and a failure for each file with neither.

    A system is given the name `PLUGIN/NAME`, so the run of an edited file replaces the last.
    """
    if not registry.settings.files:
        raise InputError("name the systems with --scorer or --preset, or give an experiment file or --plugin.")
    systems = []
    failures: _Failures = []
    for plugin in registry.enabled:
        if not isinstance(plugin, FilePlugin):
            continue
        offered = [System(preset=name, name=name) for name in registry.offered_by(plugin, "preset")]
        if not offered:
            offered = [System(name, name=name) for name in registry.offered_by(plugin, "scorer")]
        systems += offered
        problem = registry.first_problem(plugin)
        if not offered and (problem or plugin.origin.from_folder):
            failures.append((plugin.name, PluginError(f"its file {problem or 'offers no scorer and no preset.'}")))
    return systems, failures


def with_plugins_tried(context: Context, limit: TimeLimit) -> Context:
    """The context, once each plugin file was loaded under the limit. This process never runs one that failed."""
    settings = context.plugin_settings
    without_files = evolve(settings, files=())
    faults = {}
    for place, outcome in limit.map(partial(_fault_in_loading, settings), settings.files, without_files):
        fault = f"failed to load: {outcome}" if isinstance(outcome, RteframeError) else outcome
        if fault:
            faults[settings.files[place].path] = fault
    return evolve(context, plugin_faults=faults)


def _fault_in_loading(settings: PluginSettings, file: PluginFile) -> str:
    """Why a file offers no part at all. It is empty where the file offers some."""
    registry = Registry(evolve(settings, files=(file,)))
    for plugin in registry.enabled:
        if plugin.origin is file and all(entry.plugin is not plugin for entry in registry.entries()):
            return registry.first_problem(plugin)
    return ""
