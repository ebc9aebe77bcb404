"""A part with its options settled: how it is named, made and called."""

from __future__ import annotations

import copy
import functools
import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError, PluginError, ResourceError, RteframeError
from rteframe._base.messages import describe_exception, keep_secret, redact, shorten, warn
from rteframe._parts.annotations import parameters_of
from rteframe._parts.context_read import context_read
from rteframe._parts.entry import Entry
from rteframe._parts.identity import Identity
from rteframe._parts.option_values import items_of, with_paths_changed
from rteframe._parts.options import Option
from rteframe._parts.registry import Registry
from rteframe._parts.spec import Written, format_spec
from rteframe._parts.tags import Tags, main_method

_NAMES_THE_LABELS = re.compile(r"ys?|y_\w+|\w*(label|gold|target|truth|entail|answer|outcome)\w*", re.IGNORECASE)
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


@frozen(slots=False, eq=False, kw_only=True)
class Part:
    """`Factory.part` makes one."""

    entry: Entry
    # Every option that is passed on: defaults, the run's values and the written ones.
    values: Mapping[str, Any] = field(repr=False)
    # The options as the spec gave them.
    written: Mapping[str, Written] = field(repr=False)
    registry: Registry = field(repr=False)
    seed: int
    language: str
    # How many classes it is handed. Only a part that asks for the run's classes is ever handed three.
    classes: int
    expanders: tuple[Part, ...]
    # The scorers that its options name.
    inner_scorers: Mapping[str, Part]
    # The `NormaliserView` in force, for a part that is handed sentences.
    view: Any
    # The run's metric, where this part was handed it.
    tuned: Part | None

    def __str__(self) -> str:
        return str(self.entry)

    def __getstate__(self) -> dict[str, Any]:
        """A worker makes its own instance."""
        return {key: value for key, value in vars(self).items() if key not in ("instance", "tags")}

    # What it is

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def options(self) -> dict[str, Option]:
        return self.entry.options

    @property
    def untracked(self) -> set[str]:
        return self.entry.untracked

    @property
    def normaliser(self) -> Part | None:
        """The normaliser that its results depend on."""
        return self.view.part if self.view and self.entry.tags.reads_terms else None

    def family(self) -> list[Part]:
        """This part, and those that it works with."""
        members = [self, *self.expanders]
        if self.normaliser:
            members.append(self.normaliser)
        if self.tuned:
            members.append(self.tuned)
        for inner in self.inner_scorers.values():
            members += inner.family()
        return members

    def files(self) -> list[Path]:
        """The files and folders that its options name."""
        names = ["+".join(items) for items in self.written.values()]
        for value in self.values.values():
            names += [str(item) for item in items_of(value) if isinstance(item, Path)]
        return [Path(name).absolute() for name in names if name and os.path.lexists(name)]

    # How it is named

    @cached_property
    def label(self) -> str:
        """The spec as written, less the options that do not affect results."""
        return format_spec(self.name, self._tracked(self.written))

    @property
    def spec(self) -> str:
        """The label with absolute paths, so that it names the same part from any folder."""
        options: dict[str, Any] = dict(self.written)
        for name in self.written:
            value = self.values.get(name)
            if any(isinstance(item, Path) for item in items_of(value)):
                options[name] = with_paths_changed(value, Path.absolute)
        inner_specs = {name: part.spec for name, part in self.inner_scorers.items() if name in self.written}
        return format_spec(self.name, self._tracked(options) | inner_specs)

    def _tracked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options that affect results, with a label in place of each expander and inner scorer."""
        tracked = {name: value for name, value in options.items() if name not in self.untracked}
        if "expander" in tracked:
            tracked["expander"] = [expander.label for expander in self.expanders]
        return tracked | {name: part.label for name, part in self.inner_scorers.items() if name in tracked}

    @cached_property
    def identity(self) -> Identity:
        return Identity(
            entry=self.entry,
            values=self.values,
            tracked_values=self._tracked(self.values),
            resource=self.resource,
            language=self.language,
            registry=self.registry,
            expanders=[expander.identity for expander in self.expanders],
            inner_scorers={name: part.identity for name, part in self.inner_scorers.items()},
            normaliser=self.normaliser.identity if self.normaliser else None,
        )

    @cached_property
    def resource(self) -> str:
        """What the part's own `identity()` says of its model or corpus."""
        if not self.entry.tags.has_identity:
            return ""
        instance = self.instance
        with self.guard():
            return str(instance.identity() or "")

    # What it can do

    @cached_property
    def tags(self) -> Tags:
        return self.tags_of(self.instance)

    def tags_of(self, instance: Any) -> Tags:
        """The tags of another instance of this part, such as a fitted one."""
        return Tags(instance, str(self))

    @cached_property
    def context_read(self) -> set[str]:
        """What a scorer, or any of its inner scorers, reads of a pair besides its two strings."""
        names = context_read(self.entry, self.tags)
        for inner in self.inner_scorers.values():
            names |= inner.context_read
        return names

    @property
    def is_costly(self) -> bool:
        return self.tags.cache or any(part.is_costly for part in self.inner_scorers.values())

    @property
    def has_fit(self) -> bool:
        return self.entry.tags.has_fit

    @property
    def learns(self) -> bool:
        return self.has_fit or any(part.learns for part in self.inner_scorers.values())

    @property
    def wants_labels(self) -> bool:
        return self.labels_parameter is not None or any(part.wants_labels for part in self.inner_scorers.values())

    @cached_property
    def labels_parameter(self) -> inspect.Parameter | None:
        """The parameter of a scorer's `fit` that takes the labels: a required one, or one that is named for them."""
        if not self.has_fit:
            return None
        positional = [each for each in parameters_of(self.instance.fit).values() if each.kind in _POSITIONAL]
        after_pairs = positional[1:]
        for parameter in after_pairs:
            if parameter.default is parameter.empty:
                return parameter
            if parameter.default is None and _NAMES_THE_LABELS.fullmatch(parameter.name):
                return parameter
        if after_pairs and after_pairs[0].default is None:
            warn(f"{self}: fit() gets no labels. To have them, rename its parameter {after_pairs[0].name} to labels.")
        return None

    # How it is made

    @cached_property
    def instance(self) -> Any:
        """One instance, never fitted, that serves wherever nothing is learned."""
        instance = self.create()
        # A worker's part arrives with its resource known. The new instance must find the same model or corpus.
        expected = vars(self).get("resource")
        if expected:
            found = str(instance.identity())
            if found != expected:
                raise ResourceError(
                    f"{self} is {expected} in your process and {found} on a worker. They must be the same."
                )
        return instance

    def create(self, inner: Mapping[str, Any] | None = None) -> Any:
        """A new instance that has learned nothing, or the function with its options bound.

        `inner` has what it gets for its inner scorers. By default, those are their unfitted instances.
        """
        if inner is None:
            inner = {name: part.instance for name, part in self.inner_scorers.items()}
        values = {**self.values, **inner}
        if "expander" in values:
            values["expander"] = tuple(
                functools.partial(expander.terms, expander.main(expander.create())) for expander in self.expanders
            )
        target = self.entry.target
        if inspect.isfunction(target):
            return functools.update_wrapper(functools.partial(target, **values), target) if values else target
        with self.guard():
            return self._copy_of_object(inner) if self.entry.is_object else self._construct(values)

    def _construct(self, values: Mapping[str, Any]) -> Any:
        try:
            return self.entry.target(**values)
        except ValueError as error:
            reason = error.args[0] if error.args else "an option is wrong"
            raise InputError(f"{self.entry.kind} {self.name}: {reason}") from error

    def _copy_of_object(self, inner: Mapping[str, Any]) -> Any:
        """The caller's object is never changed, so it is copied if it will be fitted or given inner scorers."""
        instance = self.entry.target
        if self.has_fit:
            instance = copy.deepcopy(instance)
        elif inner:
            instance = copy.copy(instance)
        for name, scorer in inner.items():
            object.__setattr__(instance, name, scorer)
        return instance

    # How it is called

    def main(self, instance: Any) -> Callable[..., Any]:
        """The method that does the work of this kind of part, or the part itself where it is a function."""
        return main_method(instance, self.entry.kind, self)

    def fit(self, instance: Any, pairs: Any, labels: Any) -> None:
        """Have a scorer learn, with the labels if it asks for them."""
        with self.guard("in fit"):
            parameter = self.labels_parameter
            if parameter is None:
                instance.fit(pairs)
            elif parameter.kind is parameter.POSITIONAL_ONLY or parameter.default is parameter.empty:
                instance.fit(pairs, labels)
            else:
                instance.fit(pairs, **{parameter.name: labels})

    def terms(self, function: Callable[[str], Any], given: str) -> tuple[str, ...]:
        """What a normaliser's or expander's function gives, checked, so that a failure names the right part."""
        try:
            found = function(given)
            terms: Any = None if isinstance(found, str) else tuple(found)
        except RteframeError:
            raise
        except Exception as error:
            raise self.failure(error, f"on {shorten(given)!r}") from error
        try:
            "".join(terms)  # The quickest way to learn that all are strings.
        except TypeError:
            raise PluginError(f"{self} must give a list of strings, and did not for {shorten(given)!r}.") from None
        return tuple(terms)

    @contextmanager
    def guard(self, doing: str = "") -> Iterator[None]:
        """Name this part in whatever its code raises."""
        self.keep_secrets()
        try:
            yield
        except RteframeError as error:
            error.args = (redact(str(error)),)
            raise
        except (Exception, SystemExit) as error:
            raise self.failure(error, doing) from error

    def keep_secrets(self) -> None:
        """Have the values of its untracked options blanked in all later messages."""
        names = self.entry.possible_secrets
        attributes = self.entry.tags.attribute_values(names)
        for name in names:
            value = self.values.get(name, attributes.get(name))
            if isinstance(value, str):
                keep_secret(name, value)

    def failure(self, error: BaseException, doing: str = "") -> PluginError:
        reason = describe_exception(error)
        if isinstance(error, AttributeError | TypeError) and "'Sentence'" in reason:
            reason += ". A Sentence's string is `.raw`, and its tokens are `.terms`"
        failed = f"failed {doing}" if doing else "failed"
        return PluginError(f"{self} {failed}: {reason}")
