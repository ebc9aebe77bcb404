"""Loading plugins, each on its own so that a broken one harms no other."""

from __future__ import annotations

import importlib.metadata
import sys
import types
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest, path_digest
from rteframe._parts.neighbours import imported_files

ENTRY_POINT_GROUP = "rteframe"


@frozen
class PluginFile:
    """A plugin that is not packaged. It carries its source, so a worker needs no copy of the file."""

    path: Path
    source: bytes = field(repr=False)

    @classmethod
    def read(cls, path: str | Path) -> PluginFile:
        try:
            return cls(Path(path).absolute(), Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"{path}: the plugin file cannot be read: {error.strerror}.") from error


@frozen
class PluginSettings:
    """All that another process needs in order to load the same plugins."""

    files: tuple[PluginFile, ...] = ()
    disabled: frozenset[str] = frozenset()
    autoload: bool = True


@frozen(slots=False, eq=False)
class Plugin:
    name: str
    origin: PluginFile | importlib.metadata.EntryPoint

    @cached_property
    def _distribution(self) -> tuple[str, str]:
        if isinstance(self.origin, PluginFile):
            return self.origin.path.name, ""
        if self.origin.dist is None:
            return self.origin.module, ""
        metadata = self.origin.dist.metadata
        return metadata["Name"], metadata["Version"]

    @property
    def package(self) -> str:
        return self._distribution[0]

    @property
    def version(self) -> str:
        return self._distribution[1]

    def __str__(self) -> str:
        return f"{self.name} ({self.origin.path if isinstance(self.origin, PluginFile) else self.package})"

    @cached_property
    def identity(self) -> str:
        """The name, the version and a hash of the source. The plugin must have been loaded."""
        if isinstance(self.origin, PluginFile):
            neighbours = imported_files(self.origin.source, self.origin.path.parent)
            source = digest(self.origin.source, list(map(path_digest, neighbours)))
        else:
            top = sys.modules[self.origin.module.partition(".")[0]]
            roots = getattr(top, "__path__", None) or [top.__file__]
            source = digest([path_digest(Path(root), "*.py") for root in roots if Path(root).exists()])
        return f"{self.name}{'@' if self.version else ''}{self.version}#{source[:12]}"

    def load(self) -> Any:
        return _execute(self.origin) if isinstance(self.origin, PluginFile) else self.origin.load()


def discover(settings: PluginSettings) -> Iterator[Plugin]:
    """Every plugin in sight, loaded or not. Without autoloading, only rteframe's own are."""
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        plugin = Plugin(entry.name, entry)
        if settings.autoload or plugin.package == "rteframe":
            yield plugin
    for file in dict.fromkeys(settings.files):
        yield Plugin(file.path.stem, file)


def _execute(file: PluginFile) -> types.ModuleType:
    # The name is the same in every process, so pickles of the plugin's parts find it on a worker.
    name = f"_rteframe_plugin_{digest(str(file.path), file.source)}"
    if name not in sys.modules:
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(file.path)
        # As with a script, the files beside it can be imported; but they shadow nothing installed.
        if str(file.path.parent) not in sys.path:
            sys.path.append(str(file.path.parent))
        try:
            exec(compile(file.source, file.path, "exec", dont_inherit=True), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
