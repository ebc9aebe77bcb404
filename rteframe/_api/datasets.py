"""Looking at data: what is on offer, what a file was read as, and fetching resources."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from attrs import evolve

from rteframe._api.jobs import job
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten, suggestion
from rteframe._data.dataset import Dataset
from rteframe._data.options import Data
from rteframe._data.reading import SideName, read_source
from rteframe._data.sources import load_side
from rteframe._parts.registry import Registry
from rteframe._reports.blocks import Block, Sheet, number
from rteframe._reports.report import Overview, Report
from rteframe._systems.system import several

_FIRST_PAIRS = 3
# Characters of a sentence.
_SHOWN = 160


def read(
    source: Any,
    reader: Any = None,
    *,
    side: SideName = "test",
    name: str | None = None,
    workspace: Workspace | None = None,
) -> Dataset:
    """Read a path or records in memory; or, given a registered dataset's name, its `side`.

    `name` is what results will call it.
    """
    factory = context_of(workspace).factory()
    is_name = isinstance(source, str) and source in factory.registry.names("dataset") and not Path(source).is_file()
    loaded = load_side(Data(source), side, factory) if is_name else read_source(source, reader, factory, side)
    assert loaded is not None
    return Dataset(evolve(loaded, name=name or loaded.name))


@job
def describe_data(
    source: Any, reader: Any = None, *, side: SideName = "test", workspace: Workspace | None = None
) -> Report:
    """What `read` makes of a source: the reader, its choices, the counts and the first pairs."""
    dataset = read(source, reader, side=side, workspace=workspace)
    counts = {"pairs": len(dataset), **{key: getattr(dataset, key) for key in ("positive", "negative", "unlabelled")}}
    facts = [["task", dataset.task], ["reader", dataset.reader or "-"], *map(list, dataset.details.items())]
    facts += [[key, number(count)] for key, count in counts.items()]
    if len(dataset.groups) > 1:
        facts.append(["groups" if dataset.task == "pairs" else "topics", listing(dataset.groups)])
    first = [
        {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis, "gold": pair.label}
        for pair in islice(dataset, _FIRST_PAIRS)
    ]
    rows = [
        [str(pair.id), number(pair.label), shorten(pair.text, _SHOWN), shorten(pair.hypothesis, _SHOWN)]
        for pair in islice(dataset, _FIRST_PAIRS)
    ]
    blocks: list[Block] = [
        Sheet(dataset.name, ["", ""], facts, prose=(0, 1), notes=dataset.notes),
        Sheet("First pairs", ["id", "gold", "text", "hypothesis"], rows, prose=(2, 3)),
    ]
    described = {"task": dataset.task, "reader": dataset.reader, **counts, "groups": list(dataset.groups)}
    described |= {"details": dataset.details, "notes": dataset.notes, "first_pairs": first}
    return Overview(blocks, described)


def _resources(registry: Registry) -> dict[str, Any]:
    return {resource.name: resource for entry in registry.entries() for resource in entry.tags.resources}


def _resource_overview(resources: dict[str, Any], before: Sequence[Block] = (), rows: Sequence[Any] = ()) -> Report:
    states: list[dict[str, Any]] = [
        {
            "kind": "resource",
            "name": name,
            "description": getattr(each, "description", ""),
            "available": bool(each.available()),
        }
        for name, each in sorted(resources.items())
    ]
    shown = [[state["name"], number(state["available"]), state["description"]] for state in states]
    notes = [] if all(state["available"] for state in states) else ["`rteframe data fetch` gets what is missing."]
    sheet = Sheet("Resources", ["name", "here", "description"], shown, prose=(0, 1, 2), notes=notes)
    return Overview([*before, sheet], [*rows, *states])


def list_data(*, workspace: Workspace | None = None) -> Report:
    """The registered datasets and the resources that parts need, with whether each is on this machine."""
    registry = context_of(workspace).registry
    datasets: list[dict[str, Any]] = [
        {
            "kind": "dataset",
            "name": entry.name,
            "description": entry.description,
            "available": all(resource.available() for resource in entry.tags.resources),
        }
        for entry in registry.entries("dataset")
    ]
    rows = [[each["name"], number(each["available"]), each["description"]] for each in datasets]
    sheet = Sheet("Datasets", ["name", "here", "description"], rows, prose=(0, 1, 2))
    return _resource_overview(_resources(registry), [sheet], datasets)


def fetch(names: str | Sequence[str] = (), *, workspace: Workspace | None = None) -> Report:
    """Get the named resources, or those of the named datasets and parts, or else all."""
    registry = context_of(workspace).registry
    known = _resources(registry)
    wanted = {} if names else known
    for name in several(names):
        needs = [entry.tags.resources for entry in registry.entries() if entry.name == name]
        if name not in known and not needs:
            raise InputError(
                f"there is no resource or dataset {name!r}. {suggestion(name, [*known, *registry.names('dataset')])}"
            )
        if name in known:
            wanted[name] = known[name]
        else:
            wanted |= {resource.name: resource for resources in needs for resource in resources}
    for resource in wanted.values():
        if not resource.available():
            resource.fetch()
    return _resource_overview(wanted)
