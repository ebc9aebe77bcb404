"""A saved system's folder, in format 1: system.json, and one file of arrays. Nothing in it is a pickle.

Any number of processes may save and load at once, with no lock. A save writes a draft of system.json, then its arrays
under a name that no other save uses, and then renames the draft. So arrays that have no draft, and that system.json
does not name, can never be needed again.
"""

import io
import json
import secrets
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rteframe._base.errors import InputError
from rteframe._files.writing import check_writable

FORMAT = 1
_SYSTEM = "system.json"
_KIND = "rteframe saved system"
_ARRAYS = f"arrays-{'[0-9a-f]' * 16}.npz"
_DRAFTS = f".arrays-{'[0-9a-f]' * 16}.json"
_LONGEST_SAVE_SECONDS = 3600


def check_destination(folder: Path) -> None:
    """Only an empty folder or an earlier saved system is written to."""
    check_writable(folder, f"a system cannot be saved in {folder}")
    # A save that was killed leaves only a hidden file or its arrays.
    others = [file for file in folder.glob("[!.]*") if not file.match(_ARRAYS)]
    # This comes second, as another save may add system.json at any time.
    ours = (folder / _SYSTEM).is_file() and _KIND.encode() in (folder / _SYSTEM).read_bytes()[:100]
    if others and not ours:
        raise InputError(f"{folder} holds other files, so no system is saved there. Name a new or empty folder.")


def _draft_of(arrays: Path) -> Path:
    return arrays.with_name(f".{arrays.stem}.json")


def write_saved(folder: Path, system: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Replacing system.json switches from the old system to the new one, so a failure loses nothing."""
    check_destination(folder)
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    arrays_file = folder / f"arrays-{secrets.token_hex(8)}.npz"
    checksums = {"system": zlib.crc32(json.dumps(system).encode()), "arrays": zlib.crc32(packed.getvalue())}
    stored = {"kind": _KIND, "format": FORMAT, "arrays": arrays_file.name, "checksums": checksums, "system": system}
    draft = _draft_of(arrays_file)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(json.dumps(stored).encode() + b"\n")
        arrays_file.write_bytes(packed.getvalue())
        with suppress(FileNotFoundError):
            # A system that its owner has made private stays so.
            mode = (folder / _SYSTEM).stat().st_mode
            draft.chmod(mode)
            arrays_file.chmod(mode)
        draft.replace(folder / _SYSTEM)
    except OSError as error:
        raise InputError(f"a system cannot be saved in {folder}: {error.strerror}.") from error
    finally:
        with suppress(OSError, ValueError, LookupError):
            draft.unlink(missing_ok=True)
            _tidy(folder)


def _tidy(folder: Path) -> None:
    """Remove the arrays of earlier systems, and what failed or killed saves have left."""
    for draft in folder.glob(_DRAFTS):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _LONGEST_SAVE_SECONDS:
                draft.unlink()
    finished = [file for file in folder.glob(_ARRAYS) if not _draft_of(file).exists()]
    # This comes second, so that it sees each of those saves or a later one.
    current = json.loads((folder / _SYSTEM).read_bytes())["arrays"] if (folder / _SYSTEM).exists() else None
    for file in finished:
        if file.name != current:
            file.unlink(missing_ok=True)


def _read_files(folder: Path) -> tuple[dict[str, Any], bytes]:
    """The content of system.json, and of its arrays. Where another save comes between the two, it starts again."""
    while True:
        content = (folder / _SYSTEM).read_bytes()
        stored = json.loads(content)
        if stored["format"] > FORMAT:
            raise InputError(
                f"{folder} was saved in format {stored['format']}, and this rteframe reads up to {FORMAT}. "
                "Upgrade rteframe to load it."
            )
        try:
            return stored, (folder / Path(stored["arrays"]).name).read_bytes()
        except OSError:
            if (folder / _SYSTEM).read_bytes() == content:
                raise


def read_saved(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        if not (folder / _SYSTEM).is_file():
            raise InputError(
                f"{folder} is no saved system: it has no {_SYSTEM}. `rteframe run --save-fitted` makes one."
            )
        stored, packed = _read_files(folder)
        if stored["checksums"] != {
            "system": zlib.crc32(json.dumps(stored["system"]).encode()),
            "arrays": zlib.crc32(packed),
        }:
            raise ValueError("it has changed since it was saved")
        with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
            return stored["system"], dict(archive)
    except PermissionError as error:
        raise InputError(f"{folder}: cannot be read: permission denied.") from error
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        reason = f"{_SYSTEM} lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the saved system {folder} is damaged ({reason}). Copy it again, or save it anew.") from error
