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
from collections.abc import Sequence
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
    path: Path
    source: bytes = field(repr=False)
    helpers: tuple[tuple[Path, bytes], ...] = field(repr=False)
    # Helpers that the program has imported itself stay its own, so they are known by what they hold.
    shared: frozenset[str]
    shared_state: str

    @classmethod
    def read(cls, given: str | Path) -> PluginFile:
        path = Path(given).absolute()
        try:
            helpers = imported_files(source := path.read_bytes(), path.parent)
        except OSError as error:
            raise InputError(f"{given}: the plugin file cannot be read: {error.strerror}.") from error
        modules = (sys.modules.get(_module_name(file, path.parent)) for file in helpers)
        files = set(map(Path.resolve, helpers))
        shared = {m.__name__: m for m in modules if m and _file_of(m) in files and not _is_ours(m)}
        names = frozenset(name.partition(".")[0] for name in shared)
        return cls(path, source, tuple(helpers.items()), names, digest(describe(shared)) if shared else "")

    @cached_property
    def package(self) -> str:
        return _PREFIX + digest(str(self.path), self.source, self.shared_state, *dict(self.helpers).values())

    @cached_property
    def _own_names(self) -> set[str]:
        """As with a script, the files beside it can be imported; but they shadow nothing installed."""
        names = {_module_name(file, self.path.parent).partition(".")[0] for file, _ in self.helpers}
        installed = [*site.getsitepackages(), site.getusersitepackages()]
        return {n for n in names - self.shared - sys.stdlib_module_names if not PathFinder.find_spec(n, installed)}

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
                sys.modules[self.package] = package = ModuleType(self.package)
                package.__path__ = [str(self.path.parent)]
                _loaded[self.package] = self
                _make_way(self.path.parent)
            if _Finder not in sys.meta_path:
                sys.meta_path.insert(0, _Finder)
            return importlib.import_module(f"{self.package}.{_MAIN}")


def _module_name(file: Path, folder: Path) -> str:
    inside = file.relative_to(folder).with_suffix("").parts if file.is_relative_to(folder) else ()
    return ".".join(inside).removesuffix(".__init__")


def _file_of(module: ModuleType) -> Path | None:
    return Path(file).resolve() if (file := vars(module).get("__file__")) else None


def _is_ours(module: ModuleType) -> bool:
    return module.__name__.startswith(_PREFIX)


def _make_way(folder: Path) -> None:
    """Let `importlib` and pickles, which go by plain names, find this folder's modules before other plugins'."""
    names = {file.stem for file in folder.glob("*.py")}
    for name in names & sys.modules.keys():
        module = sys.modules[name]
        if _is_ours(module) or str(Path(vars(module).get("__file__") or "").parent) in _added_folders - {str(folder)}:
            del sys.modules[name]
    if str(folder) not in sys.path:
        others = [place for place, entry in enumerate(sys.path) if entry in _added_folders]
        sys.path.insert(min(others, default=len(sys.path)), str(folder))
        _added_folders.add(str(folder))


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, *inner = name.split(".")
        if not inner or (plugin := _loaded.get(package)) is None:
            return None
        sources, stem = {**dict(plugin.helpers), plugin.path: plugin.source}, plugin.path.parent.joinpath(*inner)
        file = plugin.path if inner == [_MAIN] else stem.with_suffix(".py")
        if any(stem in helper.parents for helper in sources) and (
            stem / "__init__.py" in sources or file not in sources
        ):
            file = stem / "__init__.py"
        elif file not in sources:
            return None
        return spec_from_file_location(name, file, loader=_Loader(name, file, sources.get(file, b""), plugin))


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: Path, source: bytes, plugin: PluginFile) -> None:
        super().__init__(name, str(file))
        self._source, self._plugin = source, plugin

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self._source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._plugin.import_}
        super().exec_module(module)
        # Whoever imports the helper later by its plain name gets this module, unless that name is taken.
        plain = self.name.partition(".")[2]
        if plain != _MAIN and _is_ours(sys.modules.get(plain.partition(".")[0], module)):
            sys.modules[plain] = module
