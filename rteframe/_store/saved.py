"""A saved system's folder, in format 1: system.json, and one file of arrays. Nothing in it is a pickle."""

import io
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._files.writing import check_writable, replacing

FORMAT = 1
_SYSTEM = "system.json"
_KIND = "rteframe saved system"
_ARRAYS = f"arrays-{'[0-9a-f]' * 16}.npz"


def check_destination(folder: Path) -> None:
    """Only an empty folder or an earlier saved system is written to."""
    check_writable(folder, f"a system cannot be saved in {folder}")
    ours = (folder / _SYSTEM).is_file() and _KIND.encode() in (folder / _SYSTEM).read_bytes()[:100]
    # A save that was killed leaves only a hidden file or its arrays.
    others = [file for file in folder.glob("[!.]*") if not file.match(_ARRAYS)]
    if others and not ours:
        raise InputError(f"{folder} holds other files, so no system is saved there. Name a new or empty folder.")


def write_saved(folder: Path, system: dict[str, Any], arrays: dict[str, Any]) -> None:
    """The arrays go under a new name, and replacing system.json then switches over. So a failure loses nothing."""
    check_destination(folder)
    np.savez_compressed(packed := io.BytesIO(), **arrays)
    name = f"arrays-{digest(packed.getvalue())}.npz"
    checksums = {"system": zlib.crc32(json.dumps(system).encode()), "arrays": zlib.crc32(packed.getvalue())}
    stored = {"kind": _KIND, "format": FORMAT, "arrays": name, "checksums": checksums, "system": system}
    earlier = set(folder.glob(_ARRAYS))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in ((name, packed.getvalue()), (_SYSTEM, json.dumps(stored).encode() + b"\n")):
            with replacing(folder / file) as temporary:
                temporary.write_bytes(content)
    except BaseException as error:
        if folder / name not in earlier and folder.is_dir():
            (folder / name).unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise InputError(f"a system cannot be saved in {folder}: {error.strerror}.") from error
        raise
    for old in earlier - {folder / name}:
        old.unlink(missing_ok=True)


def read_saved(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        if not (folder / _SYSTEM).is_file():
            raise InputError(
                f"{folder} is no saved system: it has no {_SYSTEM}. `rteframe run --save-fitted` makes one."
            )
        stored = json.loads((folder / _SYSTEM).read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"{folder} was saved in format {stored['format']}, and this rteframe reads up to {FORMAT}. "
                "Upgrade rteframe to load it."
            )
        packed = (folder / Path(stored["arrays"]).name).read_bytes()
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
