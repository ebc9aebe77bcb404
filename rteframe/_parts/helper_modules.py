"""The files beside a plugin file that it imports, whose source is part of its own."""

import ast
from collections.abc import Iterator
from pathlib import Path


def _imports(source: bytes, here: Path, top: Path) -> Iterator[tuple[Path, list[str]]]:
    """For each name that some source imports, the folder to look in and the name's parts."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((top, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            folder = here.joinpath(*[".."] * (node.level - 1)).resolve() if node.level else top
            module = node.module.split(".") if node.module else []
            yield from ((folder, [*module, alias.name]) for alias in node.names)


def imported_files(source: bytes, folder: Path) -> dict[Path, bytes]:
    """Every file in `folder` that the source could import, directly or not, even inside a function."""
    found: dict[Path, bytes] = {}
    waiting = [(source, folder)]
    while waiting:
        for start, parts in _imports(*waiting.pop(), folder):
            stems = (start.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1))
            for file in (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")):
                if file not in found and file.is_file():
                    found[file] = file.read_bytes()
                    waiting.append((found[file], file.parent))
    return dict(sorted(found.items()))
