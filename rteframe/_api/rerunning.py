"""What a run remembers so that an experiment file can give it again, and what differs where the file gives another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from os.path import normpath
from pathlib import Path
from typing import Any

from attrs import fields

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._data.options import Data
from rteframe._data.reading import is_path
from rteframe._data.sources import benchmark_name
from rteframe._data.trial import Trial
from rteframe._parts.entry import Entry
from rteframe._parts.option_values import items_of
from rteframe._parts.part import Part
from rteframe._parts.plugins import FilePlugin, Plugin
from rteframe._store.record import Rerun
from rteframe._systems.pipeline import Pipeline
from rteframe._version import __version__

_SIDES = ("train", "test")
_READERS = ("reader", "train_reader", "test_reader")
_HASH_LENGTH = 12


def rerun_of(pipeline: Pipeline, trial: Trial) -> Rerun | None:
    """None where a part, a reader or the data was passed in from Python."""
    data = trial.data
    if pipeline.recipe() is None or not _can_be_written(data):
        return None
    factory = pipeline.factory
    readers = {key: factory.part("reader", getattr(data, key)) for key in _READERS if getattr(data, key)}
    parts = [*pipeline.members, *readers.values(), *_named_helpers(pipeline)]
    files = sorted({path for part in parts for path in _relative_paths(part)})
    return Rerun(
        system=_system_as_given(pipeline),
        data=_data_as_given(data) | {key: reader.label for key, reader in readers.items()},
        metric=factory.metric.part.label if any(member.tuned for member in pipeline.members) else None,
        plugins=_plugin_files([part.entry for part in parts] + list(_other_entries(pipeline, trial)), pipeline),
        folder=_absolute(factory.folder or ".") if files else None,
        files=files,
        fingerprints=fingerprints(pipeline, trial),
    )


def _absolute(path: str | Path) -> str:
    """Links are not followed, as a plugin is named by its link."""
    return normpath(Path(path).absolute())


def _can_be_written(data: Data) -> bool:
    sides = [getattr(data, key) for key in _SIDES]
    readers = [getattr(data, key) for key in _READERS]
    return all(side is None or is_path(side) for side in sides) and all(
        isinstance(each, str | None) for each in readers
    )


def _data_as_given(data: Data) -> dict[str, Any]:
    given = {"name": benchmark_name(data)} if benchmark_name(data) else {}
    for option in fields(Data):
        value = getattr(data, option.name)
        if value != option.default:
            given[option.name] = _absolute(value) if option.name in _SIDES else value
    return given


def _system_as_given(pipeline: Pipeline) -> dict[str, Any]:
    """A preset stays a preset, so that the run keeps its name. A label is a spec without secrets."""
    given, factory = pipeline.given, pipeline.factory
    own_scorers = pipeline.scorers[len(pipeline.scorers) - len(given.scorers) :]
    system = {
        "preset": given.preset,
        "scorers": [part.label for part in own_scorers],
        "normaliser": given.normaliser and factory.view(given.normaliser).part.label,
        "expanders": [factory.part("expander", expander).label for expander in given.expanders],
        "retriever": given.retriever and pipeline.retriever and pipeline.retriever.label,
        "decider": given.decider and factory.part("decider", given.decider).label,
        "without": list(given.without),
    }
    return {key: value for key, value in system.items() if value}


def _named_helpers(pipeline: Pipeline) -> Iterator[Part]:
    """The system's normaliser and expanders, which must be found even where no scorer takes them."""
    if pipeline.system.normaliser is not None:
        yield pipeline.factory.view(pipeline.system.normaliser).part
    for expander in pipeline.system.expanders:
        yield pipeline.factory.part("expander", expander)


def _relative_paths(part: Part) -> Iterator[str]:
    for name, written in part.written.items():
        if name not in part.untracked and any(isinstance(item, Path) for item in items_of(part.values.get(name))):
            yield from (item for item in written if not Path(item).is_absolute())


def _other_entries(pipeline: Pipeline, trial: Trial) -> Iterator[Entry]:
    """The presets, the dataset and the readers that were detected."""
    registry = pipeline.factory.registry
    preset = pipeline.given.preset
    while preset:
        entry = registry.entry("preset", preset)
        yield entry
        preset = entry.target.preset
    if trial.data.name:
        with suppress(InputError):  # A dataset is never looked up where files replace both of its sides.
            yield registry.entry("dataset", trial.data.name)
    read_by = {side.reader for side in (trial.train, trial.test) if side is not None}
    yield from (entry for entry in registry.entries("reader") if entry.name in read_by)


def _plugin_files(entries: list[Entry], pipeline: Pipeline) -> list[str]:
    plugins: set[Plugin | None] = {entry.plugin for entry in entries}
    for member in pipeline.members:
        plugins |= member.identity.plugins
    return sorted({_absolute(plugin.origin.path) for plugin in plugins if isinstance(plugin, FilePlugin)})


def fingerprints(pipeline: Pipeline, trial: Trial) -> dict[str, str]:
    """All that a run's id depends on besides its options, under the words that a message uses for each."""
    found = {"rteframe": __version__}
    if trial.train is not None:
        found["training set"] = trial.train.identity[:_HASH_LENGTH]
    found["test set"] = trial.test.identity[:_HASH_LENGTH]
    for part in pipeline.members:
        identity = part.identity
        for plugin in sorted(identity.plugins, key=str):
            found[f"plugin {plugin.name}"] = plugin.signature().removeprefix(plugin.name).lstrip("@#")
        for name, _, version in sorted(each.rpartition("@") for each in identity.versions):
            found[f"version of {name}"] = version
        if identity.resource:
            found[f"model or resource of {part.label}"] = identity.resource
        for name, content in _file_hashes(part).items():
            found[f"file {name}= of {part.label}"] = content
    return found


def _file_hashes(part: Part) -> dict[str, str]:
    hashes = dict(part.identity.files)
    for name, value in part.identity.tracked_values.items():
        if any(isinstance(item, Path) for item in items_of(value)):
            hashes[name] = digest(part.identity.options[name])[:_HASH_LENGTH]
    return hashes


def differences(exported: Mapping[str, str], here: Mapping[str, str]) -> str:
    """Why a run of an experiment file has another id than it was exported with."""
    # Another release may not have recorded all that this one does.
    names = {**exported, **here} if exported.get("rteframe") in (None, __version__) else exported
    changed = [
        f"{name} ({exported.get(name, 'none')} in the file, {here.get(name, 'none')} here)"
        for name in names
        if exported.get(name) != here.get(name)
    ]
    if not changed:
        return "Its data, plugins and models are the same, so its options or its name differ."
    return f"What differs: {'; '.join(changed)}."
