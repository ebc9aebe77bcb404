"""The files beside a plugin file that it imports, whose source is part of its own."""

import ast
from collections.abc import Iterator
from pathlib import Path


def imported_files(source: bytes, folder: Path) -> dict[Path, bytes]:
    """Every file in `folder` that the source could import, directly or not, even inside a function."""
    found: dict[Path, bytes] = {}
    waiting = [(source, folder)]
    while waiting:
        importer, its_folder = waiting.pop()
        for file in _possible_files(importer, its_folder, folder):
            if file not in found and file.is_file():
                found[file] = file.read_bytes()
                waiting.append((found[file], file.parent))
    return dict(sorted(found.items()))


def _possible_files(source: bytes, here: Path, top: Path) -> Iterator[Path]:
    """The files that its imports may stand for. Relative imports start from `here`, and the others from `top`."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(top, alias.name)
        elif isinstance(node, ast.ImportFrom):
            folder = _folder_above(here, node.level - 1) if node.level else top
            for alias in node.names:
                yield from _module_files(folder, f"{node.module}.{alias.name}" if node.module else alias.name)


def _folder_above(folder: Path, levels: int) -> Path:
    for _ in range(levels):
        folder /= ".."
    return folder.resolve()


def _module_files(folder: Path, dotted_name: str) -> Iterator[Path]:
    """Where a module could be, and each package above it."""
    stem = folder
    for name in dotted_name.split("."):
        stem /= name
        yield stem.with_suffix(".py")
        yield stem / "__init__.py"
