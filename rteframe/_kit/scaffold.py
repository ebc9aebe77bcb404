"""Writing a new plugin's package from the templates beside this file."""

import re
import shlex
from pathlib import Path
from string import Template

from rteframe._api.workspace import context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion
from rteframe._files.writing import write_text
from rteframe._parts.tags import MAIN_METHODS
from rteframe._reports.report import Overview, Report

_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
# A command that tries the new part, for the kinds that need more than their own option.
_TRIALS = {
    "metric": "rteframe leaderboard --metric $name",
    "expander": "rteframe run --scorer subvcos --normaliser lower --expander $name",
    "reader": "rteframe run --reader $name --train $sample --cv 2",
    "retriever": "rteframe run --data demo-search --retriever $name",
}


def new_plugin(name: str, kind: str = "scorer", folder: str | Path | None = None) -> Report:
    """Write an installable package with one working part of `kind`, and its test, in `folder` or `./NAME`."""
    _check_name(name, kind)
    target = Path(folder or name)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists, and nothing is overwritten. Choose another name, or use --folder.")
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error

    placeholders = _placeholders(name, kind)
    templates = _templates(name, kind)
    for file, template in templates.items():
        text = (_TEMPLATES / f"{template}.template").read_text(encoding="utf-8")
        write_text(target / file, [Template(text).substitute(placeholders)])

    steps = _next_steps(name, kind, target)
    lines = [f"Wrote {target}. The {kind} is in {placeholders['module']}.py. Next:"]
    lines += [f"    {step}" for step in steps]
    return Overview(lines, {"folder": str(target), "files": list(templates), "next": steps})


def _check_name(name: str, kind: str) -> None:
    if kind not in MAIN_METHODS:
        raise InputError(f"there is no template for a {kind}. {suggestion(kind, MAIN_METHODS)}")
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a part. Use lower-case letters, digits and hyphens, as in my-scorer.")
    entries = context_of(None).registry.entries()
    taken = {entry.name for entry in entries if entry.kind == kind}
    taken |= {entry.plugin.name for entry in entries if entry.plugin}
    if name in taken:
        raise InputError(f"the name {name!r} is taken by an installed plugin or {kind}. Choose another.")


def _placeholders(name: str, kind: str) -> dict[str, str]:
    snake_case = name.replace("-", "_")
    return {
        "name": name,
        "kind": kind,
        "module": f"rteframe_{snake_case}",
        "package": f"rteframe-{name}",
        # With the kind after it, a name such as `hookimpl` or `class` cannot clash with one in the template.
        "function": f"{snake_case}_{kind}",
        "Class": snake_case.title().replace("_", "") + kind.title(),
        "trial": _trial(name, kind, "sample.pairs"),
    }


def _templates(name: str, kind: str) -> dict[str, str]:
    """Each file to write, with the name of its template."""
    snake_case = name.replace("-", "_")
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"rteframe_{snake_case}.py": f"{kind}.py",
        f"test_{snake_case}.py": f"test_{kind}.py",
    }
    if kind == "reader":
        templates["sample.pairs"] = "sample.pairs"
    return templates


def _trial(name: str, kind: str, sample: str) -> str:
    command = _TRIALS.get(kind, "rteframe run --$kind $name")
    return Template(command).substitute(name=name, kind=kind, sample=shlex.quote(sample))


def _next_steps(name: str, kind: str, target: Path) -> list[str]:
    folder = str(target) if target.is_absolute() else f"./{target}"
    return [
        f"pip install -e {shlex.quote(folder)}",
        f"rteframe plugins check {kind}/{name}",
        _trial(name, kind, f"{folder}/sample.pairs"),
    ]
