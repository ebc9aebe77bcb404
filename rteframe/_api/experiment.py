"""Experiments: many systems on many datasets, from a grid or from a TOML file."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from attrs import fields, frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion
from rteframe._data.options import Data
from rteframe._files.text import read_text
from rteframe._systems.system import System, several

_SPECS = (list, str)
_TOML_TYPES = {str: str, Path: str, int: int}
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
    },
    "[[data]]": {each.name: _TOML_TYPES[each.metadata["written_as"]] for each in fields(Data)} | {"cv": (int, str)},
    "[[system]]": dict.fromkeys(["name", "preset", "decider", "normaliser", "retriever"], str)
    | {"scorers": _SPECS, "expanders": _SPECS, "without": _SPECS},
    "[[grid]]": dict.fromkeys(["scorers", "normalisers", "deciders", "retrievers", "expanders", "presets"], _SPECS),
}


@frozen
class Experiment:
    systems: Sequence[System]
    data: Sequence[Data]
    seed: int | Sequence[int] = 0
    ablate: bool = False
    plugins: Sequence[Path] = ()
    folder: Path | None = None
    drop: Sequence[str] = ()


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
            raise InputError(f"the value of {key} in {section} is of the wrong type. See docs/leaderboards.md.")
    return table


def _data(entry: Any, folder: Path) -> Data:
    table = dict(_checked({"name": entry} if isinstance(entry, str) else entry, "[[data]]"))
    for side in {"train", "test"} & table.keys():
        table[side] = folder / Path(table[side]).expanduser()
    return Data(**table)


def read_experiment(path: Path) -> Experiment:
    text = read_text(path)
    try:
        top = _checked(tomllib.loads(text), "the top")
        systems = [System(**_checked(entry, "[[system]]")) for entry in several(top.get("system"))]
        systems += [system for entry in several(top.get("grid")) for system in grid(**_checked(entry, "[[grid]]"))]
        data = [_data(entry, path.parent) for entry in several(top.get("data"))]
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not systems:
        raise InputError(f"{path}: names no system. Add a [[system]] or a [[grid]].")
    plugins = [path.parent / plugin for plugin in several(top.get("plugins"))]
    drop = several(top.get("drop"))
    return Experiment(systems, data, top.get("seed", 0), top.get("ablate", False), plugins, path.parent, drop)
