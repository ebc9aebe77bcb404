"""What tells one part from another. Stored runs and cached scores hold these values, so their form is fixed.

The `description` says what made a run, and goes into the run's signature. The `stamp` holds only the facts that
decide a result, and a stored run is fitted again only by parts with equal stamps. The `key` is the stamp's hash, and
is the part's share of a cache key.
"""

from __future__ import annotations

import importlib.metadata
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.hashing import digest, path_digest
from rteframe._parts.entry import Entry
from rteframe._parts.fingerprint import describe
from rteframe._parts.named_files import file_digests, is_bare_word
from rteframe._parts.option_values import check_can_be_stored
from rteframe._parts.plugins import FilePlugin, Plugin
from rteframe._parts.registry import Registry
from rteframe._parts.spec import format_spec, format_value

# In a stamp, this and an option's name stand for the content of the file that the option's plain string names.
FILE_FACT = "file of option "


@frozen(slots=False, eq=False, kw_only=True)
class Identity:
    """`part.identity` gives one. Each hash is worked out when it is first wanted."""

    entry: Entry
    values: Mapping[str, Any] = field(repr=False)
    # The values that affect results.
    tracked_values: Mapping[str, Any]
    # What the part's own `identity()` says of its model or corpus.
    resource: str
    language: str
    registry: Registry = field(repr=False)
    expanders: Sequence[Identity]
    inner_scorers: Mapping[str, Identity]
    normaliser: Identity | None

    # Its options

    @cached_property
    def options(self) -> dict[str, Any]:
        """Every option that affects results, with a hash in place of each file."""
        return {name: _stable(value) for name, value in sorted(self.tracked_values.items())}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The same options, and those that a passed-in object with a version has set already."""
        if self.entry.is_object and self.version is not None:
            return self.options | self._object_settings()
        return self.options

    def _object_settings(self) -> dict[str, Any]:
        entry = self.entry
        names = entry.declared_options.keys() - entry.untracked - self.inner_scorers.keys()
        attributes = entry.tags.attribute_values(sorted(names))
        if len(attributes) < len(names):  # It keeps its options under other names.
            state = entry.target if entry.tags.attributes is None else entry.tags.attributes
            return {"state": digest(describe(state, entry.untracked))}
        for name, value in attributes.items():
            check_can_be_stored(entry, entry.declared_options[name], value)
        return {name: _stable(value) for name, value in attributes.items()}

    @cached_property
    def files(self) -> dict[str, str]:
        """For each option whose plain strings name files or folders, a hash of their content."""
        return file_digests(self.entry, self.values, inner_scorers=self.inner_scorers, hashed=self.settings)

    @property
    def files_hash(self) -> str:
        return digest(self.files)[:12] if self.files else ""

    # Its code

    @property
    def version(self) -> str | None:
        return self.entry.version

    @property
    def versions(self) -> set[str]:
        """The version that the part declares, and those of the `libraries` that it lists."""
        versions = set()
        for name in self.entry.tags.libraries:
            for library in importlib.metadata.Distribution.discover(name=name):
                versions.add(f"{name}@{library.version}")
        if self.version and self.entry.tags.has_version:
            versions.add(f"{self.entry.name}@{self.version}")
        return versions

    @property
    def plugins(self) -> set[Plugin]:
        """The plugins whose code it runs."""
        return {entry.plugin for entry in [self.entry, *self._named_normalisers] if entry.plugin}

    @property
    def is_reproducible(self) -> bool:
        """Whether an equal signature means equal results.

        Code from a plugin file, or passed in from Python, can depend on much that no hash sees. So it needs a version.
        """
        if self.version is not None:
            return True
        return self.entry.plugin is not None and not any(isinstance(plugin, FilePlugin) for plugin in self.plugins)

    @property
    def code_hash(self) -> str:
        """The hash of a part that was passed in from Python. It is empty for a plugin's part."""
        return "" if self.entry.plugin else self._passed_in[0]

    @cached_property
    def _passed_in(self) -> tuple[str, list[Entry]]:
        """Its hash and the normalisers that it names. Both come from one description, which is too large to keep."""
        code = describe(self.entry.target, self.entry.untracked)
        return digest(code)[:12], self._normalisers_in(code)

    @cached_property
    def _named_normalisers(self) -> list[Entry]:
        """Other plugins' normalisers that its code or options name, as it may ask a sentence for their views."""
        plugin = self.entry.plugin
        if plugin is None:
            return self._passed_in[1]
        code = "" if plugin.built_in else b"".join(plugin.sources).decode("latin-1")
        return self._normalisers_in(code)

    def _normalisers_in(self, code: str) -> list[Entry]:
        text = code + repr(self.options)
        others = [entry for entry in self.registry.entries("normaliser") if entry.plugin is not self.entry.plugin]
        return [entry for entry in others if re.search(f"""['"]{re.escape(entry.name)}['":]""", text)]

    # What is stored

    @cached_property
    def description(self) -> str:
        """The part with all its options, as `SPEC#CODE&FILES@RESOURCE[NORMALISER]`, less the pieces that it lacks."""
        options = dict(self.options)
        if "expander" in options:
            options["expander"] = [expander.description for expander in self.expanders]
        options |= {name: inner.description for name, inner in self.inner_scorers.items()}
        description = format_spec(self.entry.name, options)
        if self.code_hash:
            description += f"#{self.code_hash}"
        if self.files_hash:
            description += f"&{self.files_hash}"
        if self.resource:
            description += f"@{self.resource}"
        if self.normaliser:
            description += f"[{self.normaliser.description}]"
        return description

    @cached_property
    def stamp(self) -> dict[str, str]:
        """The facts that decide its results, each under the words that a message uses for it."""
        stamp = {"name": self.entry.name, "model or resource": self.resource}
        if self.version is None:
            own_code = self.code_hash or _code_of(self.entry)
            stamp["code"] = digest(own_code, [_code_of(entry) for entry in self._named_normalisers], self.language)
        else:
            stamp["version"] = self.version
        for name, value in self.settings.items():
            if not self._has_built_in_default(name):
                stamp[f"option {name}"] = format_value(value)
        stamp |= {f"option {name}": inner.key for name, inner in self.inner_scorers.items()}
        stamp |= {FILE_FACT + name: content for name, content in self.files.items()}
        if self.entry.tags.has_class_columns:  # It gives the same columns for two classes as for three.
            stamp.pop("option classes", None)
        if self.expanders:
            stamp["option expander"] = digest([expander.key for expander in self.expanders])
        if self.normaliser:
            stamp["normaliser"] = self.normaliser.key
        return stamp

    def _has_built_in_default(self, option: str) -> bool:
        """Such a default never changes. It is left out, so that a release can add an option and change no stamp."""
        return self.entry.built_in and bool(self.values[option] == self.entry.options[option].default)

    @cached_property
    def key(self) -> str:
        return digest(self.stamp)

    def changes(self, earlier: Mapping[str, str]) -> list[str]:
        """The facts that differ from an earlier stamp."""
        differing = [fact for fact in {**earlier, **self.stamp} if earlier.get(fact) != self.stamp.get(fact)]
        return [fact for fact in differing if self._is_comparable(fact, earlier)]

    def _is_comparable(self, fact: str, earlier: Mapping[str, str]) -> bool:
        if not fact.startswith(FILE_FACT):
            return True
        if fact not in earlier:  # The earlier stamp has no such file.
            return False
        # A word such as `stem` may have been a file's name by chance, so that file need not be there.
        return fact in self.stamp or not is_bare_word(self.options.get(fact.removeprefix(FILE_FACT)))


def _code_of(entry: Entry) -> str:
    """What stands for the code of a plugin's part."""
    assert entry.plugin
    return entry.version or entry.plugin.code + entry.plugin.drift()


def _stable(value: Any) -> Any:
    """A value in a form that reads the same in every process and changes when the value does."""
    if isinstance(value, Path):
        return f"#{path_digest(value)}" if value.exists() else value
    if isinstance(value, list | tuple):
        return [_stable(item) for item in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    return f"#{digest(describe(value))[:12]}"
