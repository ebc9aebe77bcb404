"""Two ways to know a part: `description` says what made a run, and `stamp` holds only what decides a result.

The stamp's hash is the part's share of a cache key, and a stored run is fitted again only under equal stamps.
"""

from __future__ import annotations

import importlib.metadata
import inspect
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rteframe._base.hashing import digest, path_digest
from rteframe._parts.context_read import context_read
from rteframe._parts.fingerprint import describe
from rteframe._parts.named_files import file_digests, is_bare_word
from rteframe._parts.options import declared_options
from rteframe._parts.plugins import FilePlugin, Plugin
from rteframe._parts.registry import Entry
from rteframe._parts.spec import format_spec, format_value

if TYPE_CHECKING:
    from rteframe._parts.part import Part

# A built-in part whose results change declares a later one.
FIRST_VERSION = "1"
# How the facts of a stamp start that hold the content of a file which a plain string names.
FILE_FACT = "file of option "


def version_of(entry: Entry) -> str | None:
    """The version that vouches for a part's code. An option of that name is none."""
    target = entry.target
    if isinstance(declared := getattr(target, "version", None), str) and "version" not in declared_options(target):
        return declared
    return FIRST_VERSION if entry.built_in else None


def _code_of(entry: Entry) -> str:
    assert entry.plugin
    return version_of(entry) or entry.plugin.code + entry.plugin.drift()


def _stable(value: Any) -> Any:
    """A value in a form that reads the same in every process and changes when the value does."""
    if isinstance(value, Path):
        return f"#{path_digest(value)}" if value.exists() else value
    if isinstance(value, list | tuple):
        return [_stable(item) for item in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    return f"#{digest(describe(value))[:12]}"


@frozen(slots=False, eq=False)
class Identity:
    part: Part

    @cached_property
    def version(self) -> str | None:
        return version_of(self.part.entry)

    @cached_property
    def options(self) -> dict[str, Any]:
        """Every option that affects results, with a hash in place of each file."""
        return {name: _stable(value) for name, value in sorted(self.part.tracked(self.part.values).items())}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The same, and those that an object which was passed in holds already."""
        return self.options | self._attributes()

    @cached_property
    def files(self) -> dict[str, str]:
        """For each option whose plain strings name files or folders, a hash of their content."""
        return file_digests(self.part)

    @property
    def files_hash(self) -> str:
        return digest(self.files)[:12] if self.files else ""

    @cached_property
    def context_read(self) -> set[str]:
        """What a scorer reads of a pair besides its two strings."""
        return context_read(self.part)

    @cached_property
    def resource(self) -> str:
        """What the part's own `identity()` says of its model or corpus."""
        if not hasattr(self.part.entry.target, "identity"):
            return ""
        instance = self.part.instance
        with self.part.guard():
            return str(instance.identity() or "")

    @cached_property
    def _passed_in(self) -> tuple[str, list[Entry]]:
        """The hash of a part that has no plugin, and the normalisers that it names."""
        code = describe(self.part.entry.target, self.part.untracked)
        return digest(code)[:12], self._normalisers_in(code)

    def _normalisers_in(self, code: str) -> list[Entry]:
        code += repr(self.options)
        others = (e for e in self.part.factory.registry.entries("normaliser") if e.plugin is not self.part.entry.plugin)
        return [entry for entry in others if re.search(f"""['"]{re.escape(entry.name)}['":]""", code)]

    @cached_property
    def _named_normalisers(self) -> list[Entry]:
        """Other plugins' normalisers whose names its code or options hold: it may ask a sentence for their views."""
        if (plugin := self.part.entry.plugin) is None:
            return self._passed_in[1]
        return self._normalisers_in("" if plugin.built_in else b"".join(plugin.sources).decode("latin-1"))

    @cached_property
    def description(self) -> str:
        """The part with all its options.

        After `#` comes the hash of code that was passed in, after `&` that of its `files`, and after `@` its resource.
        """
        part, options = self.part, dict(self.options)
        if "expander" in options:
            options["expander"] = [expander.identity.description for expander in part.expanders]
        options |= {name: inner.identity.description for name, inner in part.held.items()}
        marks = {"#": "" if part.entry.plugin else self._passed_in[0], "&": self.files_hash, "@": self.resource}
        described = format_spec(part.name, options) + "".join(mark + text for mark, text in marks.items() if text)
        return f"{described}[{part.normaliser.identity.description}]" if part.normaliser else described

    @property
    def plugins(self) -> set[Plugin]:
        return {entry.plugin for entry in [self.part.entry, *self._named_normalisers] if entry.plugin}

    @property
    def versions(self) -> set[str]:
        """The version that the part declares, and those of the `libraries` that it lists."""
        target, libraries = self.part.entry.target, importlib.metadata.Distribution.discover
        listed = [name for name in getattr(target, "libraries", ()) if isinstance(name, str)]
        found = {f"{name}@{library.version}" for name in listed for library in libraries(name=name)}
        return found | ({f"{self.part.name}@{self.version}"} if self.version and hasattr(target, "version") else set())

    @property
    def vouched_for(self) -> bool:
        """Whether an equal signature means equal results. Loose code can depend on much that no hash sees."""
        loose = self.part.entry.plugin is None or any(isinstance(plugin, FilePlugin) for plugin in self.plugins)
        return self.version is not None or not loose

    @cached_property
    def stamp(self) -> dict[str, str]:
        part, plugin = self.part, self.part.entry.plugin
        stamp = {"name": part.name, "model or resource": self.resource}
        if self.version is None:
            stamp["code"] = digest(
                _code_of(part.entry) if plugin else self._passed_in[0],
                [_code_of(entry) for entry in self._named_normalisers],
                part.factory.language,
            )
        else:
            stamp["version"] = self.version
        for name, value in self.settings.items():
            # A built-in default never changes, so a release can add an option without changing any stamp.
            if not (plugin and plugin.built_in and part.values[name] == part.options[name].default):
                stamp[f"option {name}"] = format_value(value)
        stamp |= {f"option {name}": inner.identity.key for name, inner in part.held.items()}
        stamp |= {FILE_FACT + name: content for name, content in self.files.items()}
        if hasattr(part.entry.target, "class_columns"):  # It gives the same columns for two classes as for three.
            stamp.pop("option classes", None)
        if part.expanders:
            stamp["option expander"] = digest([expander.identity.key for expander in part.expanders])
        return stamp | ({"normaliser": part.normaliser.identity.key} if part.normaliser else {})

    def _attributes(self) -> dict[str, Any]:
        """The options of an object with a version that was passed in: it holds them already."""
        target = self.part.entry.target
        if self.version is None or inspect.isclass(target) or inspect.isfunction(target):
            return {}
        names = declared_options(target).keys() - self.part.untracked - self.part.held.keys()
        if not all(hasattr(target, name) for name in names):
            return {"state": digest(describe(getattr(target, "__dict__", target), self.part.untracked))}
        return {name: _stable(getattr(target, name)) for name in sorted(names)}

    @cached_property
    def key(self) -> str:
        return digest(self.stamp)

    def changes(self, stamp: Mapping[str, str]) -> list[str]:
        """What differs from an earlier stamp."""
        differing = [fact for fact in {**stamp, **self.stamp} if stamp.get(fact) != self.stamp.get(fact)]
        return [fact for fact in differing if self._is_comparable(fact, stamp)]

    def _is_comparable(self, fact: str, earlier: Mapping[str, str]) -> bool:
        if not fact.startswith(FILE_FACT):
            return True
        if fact not in earlier:  # Release 0.2.0 did not record it, or there was no such file.
            return False
        # A word such as `stem` may have been a file's name by chance, so that file need not be there.
        return fact in self.stamp or not is_bare_word(self.options.get(fact.removeprefix(FILE_FACT)))
