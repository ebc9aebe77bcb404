"""Plugin files as the entries of a shared task: the systems that they offer, and the files that cannot be loaded."""

from functools import partial

from attrs import evolve

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError, PluginError, RteframeError
from rteframe._parts.plugin_files import PluginFile
from rteframe._parts.plugins import FilePlugin, PluginSettings
from rteframe._parts.registry import Registry
from rteframe._runtime.time_limit import TimeLimit
from rteframe._systems.system import System


def entered_systems(registry: Registry) -> tuple[list[System], list[tuple[str, RteframeError]]]:
    """Each plugin file's presets or, if it has none, each of its scorers; and a failure for each file with neither.

    A system is given the name `PLUGIN/NAME`, so the run of an edited file replaces the last.
    """
    if not registry.settings.files:
        raise InputError("name the systems with --scorer or --preset, or give an experiment file or --plugin.")
    systems = []
    failures: list[tuple[str, RteframeError]] = []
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
