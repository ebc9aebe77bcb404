"""Writing a new plugin's package from the templates beside this file."""

import re
import shlex
from pathlib import Path
from string import Template

from rteframe._api.workspace import context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion
from rteframe._parts.tags import MAIN_METHODS as METHODS
from rteframe._reports.report import Overview, Report

_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_TRIALS = {
    "metric": "rteframe leaderboard --metric $name",
    "expander": "rteframe run --scorer subvcos --normaliser lower --expander $name",
    "reader": "rteframe run --reader $name --train $sample --cv 2",
    "retriever": "rteframe run --data demo-search --retriever $name",
}


def new_plugin(name: str, kind: str = "scorer", folder: str | Path | None = None) -> Report:
    """Write an installable package with one working part of `kind`, and its test, in `folder` or `./NAME`."""
    if kind not in METHODS:
        raise InputError(f"there is no template for a {kind}. {suggestion(kind, METHODS)}")
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a part. Use lower-case letters, digits and hyphens, as in my-scorer.")
    taken = context_of(None).registry.entries()
    if any((e.kind, e.name) == (kind, name) or (e.plugin and e.plugin.name == name) for e in taken):
        raise InputError(f"the name {name!r} is taken by an installed plugin or {kind}. Choose another.")
    target = Path(folder or name)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists, and nothing is overwritten. Choose another name, or use --folder.")
    snake = name.replace("-", "_")
    values = {"name": name, "kind": kind, "module": f"rteframe_{snake}", "package": f"rteframe-{name}"}
    # The suffixes keep a name such as `hookimpl` or `class` from meeting one that the template uses.
    values |= {"function": f"{snake}_{kind}", "Class": snake.title().replace("_", "") + kind.title()}
    trial = Template(_TRIALS.get(kind, "rteframe run --$kind $name"))
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{values['module']}.py": f"{kind}.py",
        f"test_{snake}.py": f"test_{kind}.py",
        **({"sample.pairs": "sample.pairs"} if kind == "reader" else {}),
    }
    values["trial"] = trial.substitute(values, sample="sample.pairs")
    try:
        target.mkdir(parents=True, exist_ok=True)
        for file, template in templates.items():
            text = Template((_TEMPLATES / f"{template}.template").read_text(encoding="utf-8")).substitute(values)
            (target / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error
    place = str(target) if target.is_absolute() else f"./{target}"
    steps = [f"pip install -e {shlex.quote(place)}", f"rteframe plugins check {kind}/{name}"]
    steps.append(trial.substitute(values, sample=shlex.quote(f"{place}/sample.pairs")))
    lines = [f"Wrote {target}. The {kind} is in {values['module']}.py. Next:", *(f"    {step}" for step in steps)]
    return Overview(lines, {"folder": str(target), "files": list(templates), "next": steps})
