"""Finding plugins, and knowing each by the code that it loaded."""

from __future__ import annotations

import ast
import functools
import hashlib
import importlib.metadata
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, nullcontext
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from attrs import frozen

from rteframe._base.hashing import digest, path_digest
from rteframe._base.messages import warn
from rteframe._parts.plugin_files import PluginFile

ENTRY_POINT_GROUP = "rteframe"
# Parsing more than this would hold up every run, so a larger package is hashed with its comments.
_MOST_PARSED_BYTES = 1_000_000
_THIS_PROCESS = os.urandom(8)


@frozen
class PluginSettings:
    """All that another process needs in order to load the same plugins."""

    files: tuple[PluginFile, ...] = ()
    disabled: frozenset[str] = frozenset()
    autoload: bool = True


@frozen(slots=False, eq=False)
class Plugin:
    """An installed plugin, whose `origin` is its entry point."""

    name: str
    package: str
    version: str
    origin: Any

    def __str__(self) -> str:
        return f"{self.name} ({self.package})"

    @property
    def built_in(self) -> bool:
        return self.package == "rteframe"

    @property
    def from_folder(self) -> bool:
        return False

    def load(self) -> Any:
        loaded = self.origin.load()
        _files_as_imported(self._module)  # The first call records them.
        return loaded

    @property
    def _module(self) -> ModuleType:
        return sys.modules[self.origin.module.partition(".")[0]]

    @cached_property
    def sources(self) -> list[bytes]:
        return [file.read_bytes() for file in _files_as_imported(self._module) if file.exists()]

    @cached_property
    def source_hash(self) -> str:
        """Stored runs are recognised by this hash, so its form is fixed."""
        roots = getattr(self._module, "__path__", None) or [self._module.__file__]
        paths = [Path(str(root)) for root in roots]
        return digest([path_digest(path, "*.py") for path in paths if path.exists()])[:12]

    def drift(self) -> str:
        """Empty while the sources show the code that is running. Otherwise, a hash that stands for the difference."""
        files = _source_files(self._module)
        if files == _files_as_imported(self._module):
            return ""
        warn(f"plugin {self} has changed since it was imported, so nothing is reused for it. Restart Python.")
        return digest(_THIS_PROCESS, list(files.values()))

    def signature(self) -> str:
        """The plugin as `NAME@VERSION#HASH~DRIFT`, less the pieces that it lacks."""
        signature = f"{self.name}@{self.version}" if self.version else self.name
        signature += f"#{self.source_hash}"
        drift = self.drift()
        return f"{signature}~{drift}" if drift else signature

    @cached_property
    def code(self) -> str:
        """A hash of the sources that their comments and layout do not enter."""
        if sum(map(len, self.sources)) > _MOST_PARSED_BYTES:
            return digest(*self.sources)
        return digest(*map(_without_comments, self.sources))


class FilePlugin(Plugin):
    """A plugin whose `origin` is a `PluginFile`."""

    def __str__(self) -> str:
        return f"{self.name} ({self.origin.path})"

    @property
    def from_folder(self) -> bool:
        return bool(self.origin.from_folder)

    def load(self) -> Any:
        # One file of a folder must not change where the others' paths lead.
        with chdir(Path.cwd()) if self.from_folder else nullcontext():
            return self.origin.load()

    @cached_property
    def sources(self) -> list[bytes]:
        return [self.origin.source, *dict(self.origin.helpers).values()]

    @cached_property
    def source_hash(self) -> str:
        source, *helpers = self.sources
        return digest(source, [hashlib.sha256(helper).hexdigest()[:16] for helper in helpers])[:12]

    def drift(self) -> str:
        return str(self.origin.shared_state)


def _source_files(module: ModuleType) -> dict[Path, tuple[int, int]]:
    """The size and time of each source file of a package or module."""
    files = [file for root in getattr(module, "__path__", ()) for file in sorted(Path(root).rglob("*.py"))]
    if not files:
        files = [Path(str(module.__file__))]
    states = {file: file.stat() for file in files if file.is_file()}
    return {file: (state.st_size, state.st_mtime_ns) for file, state in states.items()}


_files_as_imported = functools.cache(_source_files)


@functools.cache
def _without_comments(source: bytes) -> bytes:
    try:
        return ast.unparse(ast.parse(source)).encode(errors="backslashreplace")
    except (SyntaxError, ValueError, RecursionError):
        return source


def discover(settings: PluginSettings) -> Iterator[Plugin]:
    """Every plugin in sight, loaded or not. Without autoloading, only rteframe's own are."""
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        about: Any = entry.dist.metadata if entry.dist else {"Name": entry.module, "Version": ""}
        plugin = Plugin(entry.name, about["Name"], about["Version"], entry)
        if settings.autoload or plugin.built_in:
            yield plugin
    for file in settings.files:
        yield FilePlugin(file.path.stem, file.path.name, "", file)
