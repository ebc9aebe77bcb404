"""A part as its plugin offers it: a class or function under a name, before any options are given."""

from __future__ import annotations

import inspect
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

from attrs import frozen

from rteframe._parts.options import Option, options_of
from rteframe._parts.plugins import Plugin
from rteframe._parts.tags import ClassTags

Kind: TypeAlias = Literal[
    "reader", "normaliser", "expander", "scorer", "decider", "retriever", "metric", "dataset", "preset"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
# A built-in part whose results change declares a later one.
FIRST_VERSION = "1"


@frozen
class Entry:
    """`target` is the class, function or object. One that was passed in from Python has no plugin."""

    kind: Kind
    name: str
    target: Any
    plugin: Plugin | None

    def __str__(self) -> str:
        source = f" of plugin {self.plugin}" if self.plugin else ""
        return f"{self.kind} {self.name!r}{source}"

    @property
    def built_in(self) -> bool:
        return self.plugin is not None and self.plugin.built_in

    @property
    def is_object(self) -> bool:
        """Whether the target is an object that has its options set already, and no class or function."""
        return not inspect.isclass(self.target) and not inspect.isfunction(self.target)

    @cached_property
    def tags(self) -> ClassTags:
        return ClassTags(self.target, str(self))

    @cached_property
    def options(self) -> dict[str, Option]:
        """The options that a spec can give. An object has none."""
        return options_of(self.target)

    @cached_property
    def declared_options(self) -> dict[str, Option]:
        """The same options, or for an object those of its class."""
        return options_of(type(self.target)) if self.is_object else self.options

    @cached_property
    def untracked(self) -> set[str]:
        """The names of the options that do not affect results."""
        return {name for name, option in self.declared_options.items() if option.untracked}

    @cached_property
    def possible_secrets(self) -> set[str]:
        """The names of the options whose values are never shown."""
        return {name for name, option in self.declared_options.items() if option.may_be_secret}

    @property
    def version(self) -> str | None:
        """It changes whenever the part's results do. An option named `version` is only an option."""
        if self.tags.version is not None and "version" not in self.declared_options:
            return self.tags.version
        return FIRST_VERSION if self.built_in else None

    @property
    def reads_sentences(self) -> bool:
        return self.kind in ("scorer", "retriever")

    @property
    def reads_terms(self) -> bool:
        """Whether it reads its sentences' terms under the run's normaliser."""
        return self.reads_sentences and self.tags.reads_terms

    @property
    def documentation(self) -> str:
        if self.tags.description is not None:
            return self.tags.description
        return inspect.cleandoc(self.target.__doc__ or "")

    @property
    def description(self) -> str:
        return self.documentation.partition("\n")[0]
