"""A saved system's folder: system.json, and one file of arrays. Nothing in it is a pickle.

Any number of processes may save and load at once, with no lock. A save writes a draft of system.json, then its arrays
under a name that no other save uses, and then renames the draft. So arrays that have no draft, and that system.json
does not name, can never be needed again.
"""

import io
import json
import secrets
import shutil
import time
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rteframe._base.errors import InputError
from rteframe._files.atomic import atomic_write
from rteframe._files.writing import check_writable
from rteframe._migrations import SAVED_FORMAT, upgrade_saved_system, upgrade_state
from rteframe._parts.part import Part
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.state_codec import Arrays, State, decode, encode

_SYSTEM = "system.json"
# This is the first value in system.json, and tells it from another program's file of that name.
_KIND = "rteframe saved system"
_KIND_IS_WITHIN_BYTES = 100
_ARRAYS_PATTERN = f"arrays-{'[0-9a-f]' * 16}.npz"
_DRAFT_PATTERN = f".arrays-{'[0-9a-f]' * 16}.json"
_LONGEST_SAVE_SECONDS = 3600


def check_destination(folder: Path) -> None:
    """Only an empty folder or an earlier saved system is written to."""
    check_writable(folder, f"a system cannot be saved in {folder}")
    # A save that was killed leaves only a hidden file or its arrays.
    other_files = [file for file in folder.glob("[!.]*") if not file.match(_ARRAYS_PATTERN)]
    # The files are listed first, as another save may add system.json at any time.
    if other_files and not _holds_saved_system(folder):
        raise InputError(f"{folder} holds other files, so no system is saved there. Name a new or empty folder.")


def _holds_saved_system(folder: Path) -> bool:
    file = folder / _SYSTEM
    return file.is_file() and _KIND.encode() in file.read_bytes()[:_KIND_IS_WITHIN_BYTES]


def write_saved(folder: Path, system: dict[str, Any], arrays: Arrays) -> None:
    """Replacing system.json switches from the old system to the new one, so a failure loses nothing."""
    check_destination(folder)
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    arrays_file = folder / f"arrays-{secrets.token_hex(8)}.npz"
    stored = {
        "kind": _KIND,
        "format": SAVED_FORMAT,
        "arrays": arrays_file.name,
        "checksums": _checksums(system, packed.getvalue()),
        "system": system,
    }
    try:
        with atomic_write(folder / _SYSTEM, draft=_draft_of(arrays_file)) as draft:
            draft.write_bytes(json.dumps(stored).encode() + b"\n")
            arrays_file.write_bytes(packed.getvalue())
            with suppress(FileNotFoundError):
                # A system that its owner has made private stays so.
                shutil.copymode(folder / _SYSTEM, arrays_file)
    except OSError as error:
        raise InputError(f"a system cannot be saved in {folder}: {error.strerror}.") from error
    finally:
        with suppress(OSError, ValueError, LookupError):
            _remove_unused_files(folder)


def _checksums(system: dict[str, Any], packed_arrays: bytes) -> dict[str, int]:
    return {"system": zlib.crc32(json.dumps(system).encode()), "arrays": zlib.crc32(packed_arrays)}


def _draft_of(arrays_file: Path) -> Path:
    return arrays_file.with_name(f".{arrays_file.stem}.json")


def _remove_unused_files(folder: Path) -> None:
    """Remove the arrays of earlier systems, and what failed or killed saves have left."""
    for draft in folder.glob(_DRAFT_PATTERN):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _LONGEST_SAVE_SECONDS:
                draft.unlink()
    finished = [file for file in folder.glob(_ARRAYS_PATTERN) if not _draft_of(file).exists()]
    # system.json is read second, so that it is from one of those saves or a later one.
    in_use = None
    if (folder / _SYSTEM).exists():
        in_use = json.loads((folder / _SYSTEM).read_bytes())["arrays"]
    for file in finished:
        if file.name != in_use:
            file.unlink(missing_ok=True)


def read_saved(folder: Path) -> tuple[dict[str, Any], Arrays]:
    """The system and the arrays that `write_saved` was given. Pass its parts' states through `current_states`."""
    try:
        return _read_checked(folder)
    except PermissionError as error:
        raise InputError(f"{folder}: cannot be read: permission denied.") from error
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        reason = f"{_SYSTEM} lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the saved system {folder} is damaged ({reason}). Copy it again, or save it anew.") from error


def _read_checked(folder: Path) -> tuple[dict[str, Any], Arrays]:
    if not (folder / _SYSTEM).is_file():
        raise InputError(f"{folder} is no saved system: it has no {_SYSTEM}. `rteframe run --save-fitted` makes one.")
    stored, packed_arrays = _read_files(folder)
    system = stored["system"]
    if stored["checksums"] != _checksums(system, packed_arrays):
        raise ValueError("it has changed since it was saved")
    with np.load(io.BytesIO(packed_arrays), allow_pickle=False) as archive:
        arrays = dict(archive)
    upgrade_saved_system(system, arrays, stored["format"])
    return system, arrays


def _read_files(folder: Path) -> tuple[dict[str, Any], bytes]:
    """The content of system.json, and of its arrays. Where another save comes between the two, it starts again."""
    while True:
        content = (folder / _SYSTEM).read_bytes()
        stored = json.loads(content)
        if stored["format"] > SAVED_FORMAT:
            raise InputError(
                f"{folder} was saved in format {stored['format']}, and this rteframe reads up to {SAVED_FORMAT}. "
                "Upgrade rteframe to load it."
            )
        try:
            return stored, (folder / Path(stored["arrays"]).name).read_bytes()
        except OSError:
            if (folder / _SYSTEM).read_bytes() == content:
                raise


def current_states(system: Mapping[str, Any], states: Sequence[State], pipeline: Pipeline) -> list[State]:
    """A saved system's states, in the form that its parts take today. Its scorers' come first, then its decider's."""
    scorers = [member for scorer in pipeline.scorers for member in scorer.family() if member.entry.kind == "scorer"]
    parts = [*scorers, pipeline.decider]
    return [_current_state(system, part, state) for part, state in zip(parts, states, strict=True)]


def _current_state(system: Mapping[str, Any], part: Part, state: State) -> State:
    learned = {name: decode(value, state.arrays) for name, value in state.value.items()}
    upgraded = upgrade_state(system, part, learned)
    if upgraded is None:
        return state
    arrays: Arrays = {}
    return State({name: encode(value, arrays) for name, value in upgraded.items()}, arrays)
