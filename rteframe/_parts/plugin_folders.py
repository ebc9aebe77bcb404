"""The plugin files that the user names, one by one or as a folder."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attrs import evolve

from rteframe._base.errors import InputError
from rteframe._parts.plugin_files import PluginFile

# Hidden files, and Python's own such as `__init__.py`.
_NOT_PLUGINS = (".", "__")


def read_plugin_files(paths: Iterable[str | Path]) -> list[PluginFile]:
    """Each file once. One that is named on its own does not count as a folder's."""
    files: dict[Path, PluginFile] = {}
    for path in map(Path, paths):
        if path.is_dir():
            for file in _read_folder(path):
                files.setdefault(file.path, file)
        else:
            file = PluginFile.read(path)
            files[file.path] = file
    return list(files.values())


def _read_folder(folder: Path) -> list[PluginFile]:
    """Its Python files, less those that are only modules for the others to import."""
    paths = [path for path in sorted(folder.glob("*.py")) if not path.name.startswith(_NOT_PLUGINS)]
    if not paths:
        raise InputError(f"{folder}: the folder has no plugin file. Those are the .py files directly inside it.")
    files = [evolve(_read_or_note_fault(path), from_folder=True) for path in paths]
    imported = {helper for file in files for helper, _ in file.helpers if helper != file.path}
    return [file for file in files if file.path not in imported or b"hookimpl" in file.source]


def _read_or_note_fault(path: Path) -> PluginFile:
    try:
        return PluginFile.read(path)
    except InputError as error:
        return PluginFile(path.absolute(), b"", (), frozenset(), "", fault=f"failed to load: {error}")
