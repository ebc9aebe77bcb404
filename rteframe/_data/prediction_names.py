"""Finding many systems' files of predictions, and naming each system by its file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rteframe._base.errors import InputError

# Hidden files, and what archivers, file managers and Office leave behind.
_LITTER = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")


def system_name(file: Path) -> str:
    """The file's name, without its suffix and any `.gz`."""
    return Path(file.name.removesuffix(".gz")).stem


def files_by_system(paths: Iterable[str | Path]) -> dict[str, Path]:
    """Each file, and each file in or below a folder, under a name that no other has.

    In a folder, a name starts with the subfolders, as in `alice/run1`. Where two files would share a name, it also
    has the folder above or the suffix, whichever tells them apart.
    """
    names: dict[Path, str] = {}
    seen = set()
    for path in map(Path, paths):
        for file, name in _files_in(path):
            if file.absolute() not in seen:
                seen.add(file.absolute())
                names[file] = name
    times = Counter(names.values())
    distinct = {}
    for file, name in names.items():
        if times[name] > 1:
            rivals = [other for other in names if names[other] == name and other != file]
            name = _longer_name(name, file, rivals)
        distinct[str(file) if name in distinct else name] = file
    return distinct


def _files_in(path: Path) -> Iterator[tuple[Path, str]]:
    if not path.is_dir():
        yield path, system_name(path)
        return
    inside = [file.relative_to(path) for file in sorted(path.rglob("*")) if not file.is_dir()]
    inside = [file for file in inside if not any(part.startswith(_LITTER) for part in file.parts)]
    if not inside:
        raise InputError(f"{path}: the folder has no file to import.")
    for file in inside:
        yield path / file, (file.parent / system_name(file)).as_posix()


def _longer_name(name: str, file: Path, rivals: list[Path]) -> str:
    depth = name.count("/") + 1
    folders = {other.absolute().parents[depth - 1] for other in rivals}
    folder = file.absolute().parents[depth - 1]
    if folder in folders:
        name += file.name.removeprefix(system_name(file))
    if folders != {folder}:
        name = f"{folder.name}/{name}"
    return name
