"""A plugin that is one file, and the helper modules beside it.

Both are read once, and run from those bytes in a package whose name is their hash. So two plugins never get each
other's `settings`, an edit makes a new package, the code that runs is the code that was hashed, and a worker needs
no copy of the files.
"""

from __future__ import annotations

import builtins
import importlib
import site
import sys
import threading
from collections.abc import Collection, Sequence
from functools import cached_property
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._parts.fingerprint import describe
from rteframe._parts.helper_modules import imported_files

_PREFIX = "_rteframe_plugin_"
_MAIN = "__plugin__"
_loaded: dict[str, PluginFile] = {}
_added_folders: set[str] = set()
_loading = threading.RLock()


@frozen(slots=False)
class PluginFile:
    """The source of a plugin file and of its helpers, as they were when read."""

    path: Path
    source: bytes = field(repr=False)
    helpers: tuple[tuple[Path, bytes], ...] = field(repr=False)
    # The helpers that the user's program has imported itself. The plugin uses those same modules.
    shared: frozenset[str]
    # A hash of what those modules contain in memory, which may differ from their files.
    shared_state: str
    # Whether it was found in a folder of plugins, which may each be someone else's.
    from_folder: bool = False
    # Why it must not be loaded, where that is known beforehand.
    fault: str = ""

    @classmethod
    def read(cls, given: str | Path) -> PluginFile:
        path = Path(given).absolute()
        try:
            source = path.read_bytes()
            helpers = imported_files(source, path.parent)
        except OSError as error:
            raise InputError(f"{given}: the plugin file cannot be read: {error.strerror}.") from error
        shared = _imported_by_program(helpers, path.parent)
        return cls(
            path=path,
            source=source,
            helpers=tuple(helpers.items()),
            shared=frozenset(name.partition(".")[0] for name in shared),
            shared_state=digest(describe(shared)) if shared else "",
        )

    @cached_property
    def package(self) -> str:
        return _PREFIX + digest(str(self.path), self.source, self.shared_state, *dict(self.helpers).values())

    @cached_property
    def _own_names(self) -> set[str]:
        """As with a script, the files beside it can be imported; but they shadow nothing installed."""
        names = {_module_name(file, self.path.parent).partition(".")[0] for file, _ in self.helpers}
        installed = [*site.getsitepackages(), site.getusersitepackages()]
        names -= self.shared | sys.stdlib_module_names
        return {name for name in names if not PathFinder.find_spec(name, installed)}

    def import_(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        """What an import statement does in this plugin's modules."""
        top = name.partition(".")[0]
        if level or top not in self._own_names:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def load(self) -> ModuleType:
        with _loading:
            if self.package not in _loaded:
                package = ModuleType(self.package)
                package.__path__ = [str(self.path.parent)]
                sys.modules[self.package] = package
                _loaded[self.package] = self
                _put_folder_first(self.path.parent)
            if _Finder not in sys.meta_path:
                sys.meta_path.insert(0, _Finder)
            return importlib.import_module(f"{self.package}.{_MAIN}")


def _module_name(file: Path, folder: Path) -> str:
    """The name under which a script in `folder` imports a file. It is empty for a file outside."""
    if not file.is_relative_to(folder):
        return ""
    return ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")


def _imported_by_program(helpers: Collection[Path], folder: Path) -> dict[str, ModuleType]:
    files = {file.resolve() for file in helpers}
    modules = {}
    for file in helpers:
        module = sys.modules.get(_module_name(file, folder))
        if module and _file_of(module) in files and not _belongs_to_a_plugin(module):
            modules[module.__name__] = module
    return modules


def _file_of(module: ModuleType) -> Path | None:
    file = vars(module).get("__file__")
    return Path(file).resolve() if file else None


def _belongs_to_a_plugin(module: ModuleType) -> bool:
    return module.__name__.startswith(_PREFIX)


def _put_folder_first(folder: Path) -> None:
    """Let `importlib` and pickles, which go by plain names, find this folder's modules before other plugins'."""
    names = {file.stem for file in folder.glob("*.py")}
    other_folders = _added_folders - {str(folder)}
    for name in names & sys.modules.keys():
        module = sys.modules[name]
        its_folder = Path(vars(module).get("__file__") or "").parent
        if _belongs_to_a_plugin(module) or str(its_folder) in other_folders:
            del sys.modules[name]
    if str(folder) not in sys.path:
        others = [place for place, entry in enumerate(sys.path) if entry in _added_folders]
        sys.path.insert(min(others, default=len(sys.path)), str(folder))
        _added_folders.add(str(folder))


class _Finder:
    """Finds the modules of the loaded plugin files among the sources that were read."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, *inside = name.split(".")
        plugin = _loaded.get(package)
        if not inside or plugin is None:
            return None
        sources = {**dict(plugin.helpers), plugin.path: plugin.source}
        stem = plugin.path.parent.joinpath(*inside)
        file = plugin.path if inside == [_MAIN] else stem.with_suffix(".py")
        # As in Python, a package hides a module of its name, which hides a folder with no `__init__.py`.
        is_folder = any(stem in source.parents for source in sources)
        if is_folder and (stem / "__init__.py" in sources or file not in sources):
            file = stem / "__init__.py"
        elif file not in sources:
            return None
        return spec_from_file_location(name, file, loader=_Loader(name, file, sources.get(file, b""), plugin))


class _Loader(SourceFileLoader):
    """Runs a module from the bytes that were read, with its plugin's own `import`."""

    def __init__(self, name: str, file: Path, source: bytes, plugin: PluginFile) -> None:
        super().__init__(name, str(file))
        self._source = source
        self._plugin = plugin

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self._source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._plugin.import_}
        super().exec_module(module)
        # Whoever imports the helper later by its plain name gets this module, unless that name is taken.
        plain_name = self.name.partition(".")[2]
        existing = sys.modules.get(plain_name.partition(".")[0])
        if plain_name != _MAIN and (existing is None or _belongs_to_a_plugin(existing)):
            sys.modules[plain_name] = module
