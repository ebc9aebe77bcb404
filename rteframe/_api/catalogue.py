"""What is installed."""

from __future__ import annotations

from typing import Any

from rteframe._api.workspace import Workspace, context_of
from rteframe._parts.entry import Entry
from rteframe._parts.options import Option
from rteframe._parts.spec import format_value
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.report import Overview, Report
from rteframe._systems.system import System

# The options that rteframe itself fills in, and with what.
_RECEIVED = {
    "seed": "the run's",
    "language": "the run's",
    "side": "which set is being read",
    "needs_labels": "the command's",
}


def _summary(entry: Entry) -> dict[str, Any]:
    origin = {key: getattr(entry.plugin, key, None) for key in ("package", "version")}
    return {
        "kind": entry.kind,
        "name": entry.name,
        "description": entry.description,
        "plugin": entry.plugin and entry.plugin.name,
        **origin,
    }


def list_parts(*, workspace: Workspace | None = None) -> Report:
    """Every part with its kind, description, package and version, and what failed to load."""
    registry = context_of(workspace).registry
    parts = list(map(_summary, registry.entries()))
    by_plugin: dict[str, list[list[str]]] = {}
    for part in parts:
        title = f"Plugin {part['plugin']}, from {part['package']} {part['version']}".strip()
        by_plugin.setdefault(title, []).append([part["kind"], part["name"], part["description"]])
    blocks: list[Block] = [
        Sheet(title, ["kind", "name", "description"], rows, prose=(0, 1, 2)) for title, rows in by_plugin.items()
    ]
    problems = [
        {
            "kind": "problem",
            "name": plugin.name,
            "description": problem,
            "plugin": plugin.name,
            "package": plugin.package,
            "version": plugin.version,
        }
        for plugin, problem in registry.problems + registry.clashes()
    ]
    if problems:
        rows = [[each["name"], each["description"]] for each in problems]
        blocks.append(Sheet("Problems", ["plugin", "what went wrong"], rows, prose=(0, 1)))
    return Overview(blocks, parts + problems)


def _default_in_words(option: Option, entry: Entry) -> str:
    if option.name in _RECEIVED:
        return _RECEIVED[option.name]
    if option.name == "expander":
        return format_value(entry.tags.default_expanders)
    # An untracked number, such as a time-out, is no secret.
    is_number = option.untracked and not isinstance(option.default, str)
    if option.may_be_secret and option.has_plain_default and option.default and not is_number:
        return "(not shown)"  # It may be a key that the plugin took from the environment.
    if option.required:
        return "(required)"
    return format_value(option.default) if option.has_plain_default else ""


def _option(option: Option, entry: Entry) -> dict[str, Any]:
    expected = "expanders, joined by +" if option.name == "expander" else option.expected
    default = _default_in_words(option, entry)
    return {"name": option.name, "type": expected, "default": default, "affects_results": not option.untracked}


def describe_part(name: str, *, workspace: Workspace | None = None) -> Report:
    """One part, by `NAME` or `KIND/NAME`: its documentation, and its options with their types and defaults."""
    entry = context_of(workspace).registry.find(name)
    options = [_option(option, entry) for option in entry.options.values()]
    if entry.reads_terms and all(option["name"] != "normaliser" for option in options):
        options.append({"name": "normaliser", "type": "a normaliser", "default": "the run's", "affects_results": True})
    resources = [resource.name for resource in entry.tags.resources]
    described = _summary(entry) | {"documentation": entry.documentation, "options": options, "resources": resources}
    paragraphs = [
        part if part.startswith((" ", "-")) else " ".join(part.split()) for part in entry.documentation.split("\n\n")
    ]
    blocks: list[Block] = [f"{entry.kind}/{entry.name}, from plugin {entry.plugin}\n", "\n\n".join(paragraphs)]
    if resources:
        blocks.append(f"\nResources: {', '.join(resources)}.")
    if options:
        rows = [
            [each["name"], each["type"] + ("" if each["affects_results"] else " (untracked)"), each["default"]]
            for each in options
        ]
        blocks.append(Sheet("", ["option", "takes", "default"], rows, prose=(0, 1, 2)))
    system = entry.target
    if isinstance(system, System):
        parts = [("scorer", each) for each in system.scorers] + [("expander", each) for each in system.expanders]
        parts += [(kind, getattr(system, kind)) for kind in ("normaliser", "retriever", "decider", "preset")]
        described["parts"] = rows = [[kind, str(part)] for kind, part in parts if part is not None]
        blocks.append(Sheet("", ["part", "spec"], rows, prose=(0, 1)))
    return Overview(blocks, described)
