"""Experiments: many systems on many datasets, from a grid or from a TOML file."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from attrs import field, fields, frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import logger, suggestion
from rteframe._data.options import Data
from rteframe._files.text import read_text
from rteframe._systems.system import System, several

_SPECS = (list, str)
_TOML_TYPES = {str: str, Path: str, int: int}
_SYSTEM_KEYS: dict[str, Any] = dict.fromkeys(["name", "preset", "decider", "normaliser", "retriever"], str)
_SYSTEM_KEYS |= dict.fromkeys(["scorers", "expanders", "without"], _SPECS)
# For each section of a file, its keys and their types.
_KEYS: dict[str, dict[str, Any]] = {
    "the top": {
        "seed": (int, list),
        "ablate": bool,
        "drop": _SPECS,
        "plugins": _SPECS,
        "data": (list, dict, str),
        "system": (list, dict),
        "grid": (list, dict),
        "run": (list, dict),
        "leaderboard": dict,
        "skip_failed": bool,
        "exported_from": str,
    },
    "[[data]]": {each.name: _TOML_TYPES[each.metadata["written_as"]] for each in fields(Data)} | {"cv": (int, str)},
    "[[system]]": _SYSTEM_KEYS,
    "[[grid]]": dict.fromkeys(["scorers", "normalisers", "deciders", "retrievers", "expanders", "presets"], _SPECS),
    "[[run]]": _SYSTEM_KEYS
    | dict.fromkeys(["id", "metric", "folder"], str)
    | {"seed": int, "baseline": bool, "plugins": _SPECS, "files": _SPECS, "data": (dict, str), "fingerprints": dict},
    "[leaderboard]": dict.fromkeys(["metric", "sort", "against"], str)
    | dict.fromkeys(["published", "history", "ablation"], bool)
    | {"by": _SPECS},
}


@frozen
class Setting:
    """What the runs of a file must have in common in order to share their data and their scores."""

    # The arguments of a `Data`.
    data: tuple[tuple[str, Any], ...]
    seed: int
    metric: str | None
    plugins: tuple[Path, ...]
    # Where relative paths in specs start from.
    folder: Path


@frozen
class ListedRun:
    """A `[[run]]` of a file: one system on one dataset, with the id that it had when it was exported."""

    system: System
    setting: Setting
    id: str | None
    fingerprints: Mapping[str, str]
    is_baseline: bool


@frozen
class Experiment:
    systems: Sequence[System]
    data: Sequence[Data]
    seed: int | Sequence[int] = 0
    ablate: bool = False
    plugins: Sequence[Path] = ()
    folder: Path | None = None
    drop: Sequence[str] = ()
    runs: Sequence[ListedRun] = ()
    skip_failed: bool = False
    # The keys of `[leaderboard]`.
    leaderboard: Mapping[str, Any] = field(factory=dict)


def grid(
    scorers: Any = (),
    *,
    normalisers: Any = (),
    deciders: Any = (),
    retrievers: Any = (),
    expanders: Any = (),
    presets: Any = (),
) -> list[System]:
    """A system for each scorer, normaliser, decider and retriever; all get all the expanders.

    An item of `scorers` may itself be a list, for a system of several. `presets` may be patterns. Beside
    scorers they keep their own parts but for the retriever; alone, they are crossed in the scorers' place.
    """
    scorers, presets = several(scorers), several(presets)
    bases = [{"scorers": each} for each in scorers] or [{"preset": each} for each in presets] or [{}]
    retrievers = several(retrievers) or [None]
    crossed = product(bases, several(normalisers) or [None], several(deciders) or [None], retrievers)
    systems = [
        System(**base, normaliser=normaliser, decider=decider, retriever=retriever, expanders=expanders)
        for base, normaliser, decider, retriever in crossed
    ]
    if scorers:
        systems += [System(preset=preset, retriever=retriever) for preset, retriever in product(presets, retrievers)]
    return systems


def _has_right_type(value: Any, key: str, section: str) -> bool:
    expected = _KEYS[section][key]
    if not isinstance(value, expected):
        return False
    items = several(value)
    if section == "[[grid]]":  # An item may be a list of scorers.
        items = tuple(inner for item in items for inner in several(item))
    if expected is _SPECS:
        return all(isinstance(item, str) for item in items)
    return key != "seed" or all(isinstance(item, int) for item in items)


def _checked(table: Any, section: str) -> Mapping[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"each {section} must be a table of keys and values.")
    for key, value in table.items():
        if key not in _KEYS[section]:
            raise InputError(f"{section} has an unknown key, {key!r}. {suggestion(key, _KEYS[section])}")
        if not _has_right_type(value, key, section):
            raise InputError(f"the value of {key} in {section} is of the wrong type. See docs/sweeps.md.")
    return table


@frozen
class _Folders:
    """Relative paths start from the file's own folder. An exported file also knows where its files were then."""

    own: Path
    exported_from: Path | None

    def find(self, written: str, holding: Sequence[str] = ()) -> Path:
        """A file, or the folder that is `holding` some files."""

        def is_complete(path: Path) -> bool:
            return path.exists() and all((path / name).exists() for name in holding)

        path = Path(written).expanduser()
        if self.exported_from and not is_complete(self.own / path) and is_complete(self.exported_from / path):
            missing = ", ".join(holding) or written
            logger.info("%s is not beside the experiment file, so it is read from %s.", missing, self.exported_from)
            return self.exported_from / path
        return self.own / path


def _data_arguments(entry: Any, folders: _Folders) -> dict[str, Any]:
    table = dict(_checked({"name": entry} if isinstance(entry, str) else entry, "[[data]]"))
    for side in {"train", "test"} & table.keys():
        table[side] = folders.find(table[side])
    return table


def _listed_run(entry: Any, folders: _Folders) -> ListedRun:
    table = _checked(entry, "[[run]]")
    data = _data_arguments(table.get("data", {}), folders)
    Data(**data)  # A wrong value shows while the file is read.
    setting = Setting(
        data=tuple(sorted(data.items())),
        seed=table.get("seed", 0),
        metric=table.get("metric"),
        plugins=tuple(map(folders.find, several(table.get("plugins")))),
        folder=folders.find(table.get("folder", "."), holding=several(table.get("files"))),
    )
    system = System(**{key: value for key, value in table.items() if key in _SYSTEM_KEYS})
    return ListedRun(system, setting, table.get("id"), table.get("fingerprints", {}), table.get("baseline", False))


def _experiment(top: Mapping[str, Any], folder: Path) -> Experiment:
    folders = _Folders(folder, Path(top["exported_from"]).expanduser() if "exported_from" in top else None)
    systems = [System(**_checked(entry, "[[system]]")) for entry in several(top.get("system"))]
    systems += [system for entry in several(top.get("grid")) for system in grid(**_checked(entry, "[[grid]]"))]
    runs = [_listed_run(entry, folders) for entry in several(top.get("run"))]
    if not systems and not runs:
        raise InputError("names no system. Add a [[system]] or a [[grid]].")
    if not systems and top.keys() & {"data", "seed", "ablate", "drop"}:
        raise InputError("data, seed, ablate and drop at the top are for a [[system]] or a [[grid]], not a [[run]].")
    return Experiment(
        systems=systems,
        data=[Data(**_data_arguments(entry, folders)) for entry in several(top.get("data"))],
        seed=top.get("seed", 0),
        ablate=top.get("ablate", False),
        plugins=list(map(folders.find, several(top.get("plugins")))),
        folder=folder,
        drop=several(top.get("drop")),
        runs=runs,
        skip_failed=top.get("skip_failed", False),
        leaderboard=_checked(top.get("leaderboard", {}), "[leaderboard]"),
    )


def read_experiment(path: Path) -> Experiment:
    text = read_text(path)
    try:
        return _experiment(_checked(tomllib.loads(text), "the top"), path.parent)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
