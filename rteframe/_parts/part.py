"""A part with its options settled: how it is named, made and called."""

from __future__ import annotations

import copy
import functools
import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from rteframe._base.errors import InputError, PluginError, ResourceError, RteframeError
from rteframe._base.messages import describe_exception, keep_secret, redact, shorten, warn
from rteframe._parts.annotations import parameters_of
from rteframe._parts.identity import Identity
from rteframe._parts.options import Option, declared_options, options_of
from rteframe._parts.registry import Entry, takes
from rteframe._parts.spec import Written, format_spec
from rteframe._parts.tags import Tags

if TYPE_CHECKING:
    from rteframe._parts.factory import Factory

METHODS = {
    "reader": "read",
    "normaliser": "normalise",
    "expander": "expand",
    "scorer": "score",
    "decider": "decide",
    "retriever": "retrieve",
    "metric": "value",
}
_NAMES_THE_LABELS = re.compile(r"ys?|y_\w+|\w*(label|gold|target|truth|entail|answer|outcome)\w*", re.IGNORECASE)


def _items(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def with_paths_changed(value: Any, change: Callable[[Path], Path]) -> Any:
    """An option's value with `change` applied to it, or to its items, where they are paths."""
    if isinstance(value, list | tuple):
        return type(value)(with_paths_changed(item, change) for item in value)
    return change(value) if isinstance(value, Path) else value


@frozen(slots=False, eq=False)
class Part:
    entry: Entry
    factory: Factory = field(repr=False)
    # Every option that is passed on: defaults, the run's values and the written ones.
    values: Mapping[str, Any] = field(repr=False)
    written: Mapping[str, Written] = field(repr=False)
    expanders: tuple[Part, ...] = ()
    # The normaliser in force, for a part that is handed sentences.
    view: Any = None
    # The scorers that its options name.
    held: Mapping[str, Part] = field(factory=dict)

    @property
    def name(self) -> str:
        return self.entry.name

    @cached_property
    def identity(self) -> Identity:
        return Identity(self)

    @cached_property
    def options(self) -> dict[str, Option]:
        return options_of(self.entry.target)

    @property
    def normaliser(self) -> Part | None:
        """The normaliser that its results depend on."""
        return self.view.part if self.view and getattr(self.entry.target, "reads_terms", True) else None

    @property
    def tuned(self) -> Part | None:
        """The run's metric, where this part was handed it."""
        given = self.factory.metric is not None and self.values.get("metric") is self.factory.metric
        return self.factory.metric.part if given else None

    def family(self) -> list[Part]:
        """This part, and those that it works with."""
        inner = [member for part in self.held.values() for member in part.family()]
        return [self, *self.expanders, *filter(None, [self.normaliser, self.tuned]), *inner]

    @cached_property
    def untracked(self) -> set[str]:
        return {name for name, option in declared_options(self.entry.target).items() if option.untracked}

    def files(self) -> list[Path]:
        """The files and folders that its options name."""
        values = [item for value in self.values.values() for item in _items(value)]
        typed = [str(value) for value in values if isinstance(value, Path)]
        written = ["+".join(items) for items in self.written.values()]
        return [Path(each).absolute() for each in [*typed, *written] if each and os.path.lexists(each)]

    def tracked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        tracked = {key: value for key, value in options.items() if key not in self.untracked}
        if "expander" in tracked:
            tracked["expander"] = [expander.label for expander in self.expanders]
        return tracked | {name: part.label for name, part in self.held.items() if name in tracked}

    @cached_property
    def label(self) -> str:
        """The spec as written, less the options that do not affect results."""
        return format_spec(self.name, self.tracked(self.written))

    @property
    def spec(self) -> str:
        """The label with absolute paths, so that it names the same part from any folder."""
        paths = {
            name: with_paths_changed(value, Path.absolute)
            for name, value in self.values.items()
            if name in self.written and any(isinstance(item, Path) for item in _items(value))
        }
        inner = {name: part.spec for name, part in self.held.items() if name in self.written}
        return format_spec(self.name, self.tracked({**self.written, **paths}) | inner)

    @cached_property
    def instance(self) -> Any:
        """One instance, never fitted, that serves wherever nothing is learned."""
        instance = self.create()
        # On a worker it is made anew, and must find the model or corpus that the run's signature names.
        if (named := vars(self.identity).get("resource")) and (found := str(instance.identity())) != named:
            raise ResourceError(f"{self} is {named} in your process and {found} on a worker. They must be the same.")
        return instance

    @cached_property
    def tags(self) -> Tags:
        return self.tags_of(self.instance)

    def tags_of(self, instance: Any) -> Tags:
        """The tags of another instance of this part, such as a fitted one."""
        return Tags(instance, str(self))

    @property
    def is_costly(self) -> bool:
        return bool(self.trait("cache")) or any(part.is_costly for part in self.held.values())

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("instance", "options", "tags")}

    def trait(self, name: str, default: Any = False) -> Any:
        """An attribute by which a part declares something, such as `cache`; it may depend on options."""
        return getattr(self.instance, name, default)

    @property
    def classes(self) -> int:
        """How many classes it is handed. Only a part that asks for them is ever handed three."""
        return self.factory.classes if takes(self.entry, "classes") else 2

    @property
    def gives_probabilities(self) -> bool:
        """Whether a scorer's score is the probability of entailment."""
        return bool(self.trait("gives_probabilities", self.trait("class_columns")))

    @property
    def has_fit(self) -> bool:
        return hasattr(self.entry.target, "fit")

    @property
    def learns(self) -> bool:
        return self.has_fit or any(part.learns for part in self.held.values())

    @property
    def wants_labels(self) -> bool:
        return self.labels_parameter is not None or any(part.wants_labels for part in self.held.values())

    @cached_property
    def labels_parameter(self) -> inspect.Parameter | None:
        """The parameter of a scorer's `fit` that takes the labels: a required one, or one that is named for them."""
        every = parameters_of(self.instance.fit).values() if self.has_fit else ()
        later = [p for p in every if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)][1:]
        named = (
            p for p in later if p.default is p.empty or (p.default is None and _NAMES_THE_LABELS.fullmatch(p.name))
        )
        if (found := next(named, None)) is None and later and later[0].default is None:
            warn(f"{self}: fit() gets no labels. To have them, rename its parameter {later[0].name} to labels.")
        return found

    def fit(self, instance: Any, pairs: Any, labels: Any) -> None:
        """Have a scorer learn, with the labels if it asks for them."""
        with self.guard("in fit"):
            if (taking := self.labels_parameter) is None:
                instance.fit(pairs)
            elif taking.kind is taking.POSITIONAL_ONLY or taking.default is taking.empty:
                instance.fit(pairs, labels)
            else:
                instance.fit(pairs, **{taking.name: labels})

    def create(self, inner: Mapping[str, Any] | None = None) -> Any:
        """A new instance that has learned nothing, or the function with its options bound.

        `inner` stands for the scorers that it holds, which are otherwise their own unfitted instances.
        """
        inner = {name: part.instance for name, part in self.held.items()} if inner is None else inner
        target, values = self.entry.target, {**self.values, **inner}
        if "expander" in values:
            values["expander"] = tuple(
                functools.partial(each.terms, each.main(each.create())) for each in self.expanders
            )
        if inspect.isfunction(target):
            return functools.update_wrapper(functools.partial(target, **values), target) if values else target
        with self.guard():
            if not inspect.isclass(target):
                duplicate = copy.deepcopy(target) if self.has_fit else copy.copy(target) if inner else target
                for name, scorer in inner.items():
                    object.__setattr__(duplicate, name, scorer)
                return duplicate
            try:
                return target(**values)
            except ValueError as error:
                reason = error.args[0] if error.args else "an option is wrong"
                raise InputError(f"{self.entry.kind} {self.name}: {reason}") from error

    def main(self, instance: Any) -> Callable[..., Any]:
        """The method that does this kind of part's work, or the part itself where it is a function."""
        method = METHODS[self.entry.kind]
        function: Callable[..., Any] = getattr(instance, method, instance)
        if not callable(function):
            raise PluginError(f"{self} is not a function and has no {method}() method.")
        return function

    def terms(self, function: Callable[[str], Any], given: str) -> tuple[str, ...]:
        """What a normaliser's or expander's function gives, checked, so that a failure names the right part."""
        try:
            found = function(given)
            terms: Any = (None,) if isinstance(found, str) else tuple(found)
        except RteframeError:
            raise
        except Exception as error:
            raise self.failure(error, f"on {shorten(given)!r}") from error
        try:
            "".join(terms)  # The quickest way to learn that all are strings.
        except TypeError:
            raise PluginError(f"{self} must give a list of strings, and did not for {shorten(given)!r}.") from None
        return tuple(terms)

    def keep_secrets(self) -> None:
        for name in self.untracked:
            if isinstance(value := self.values.get(name, getattr(self.entry.target, name, None)), str):
                keep_secret(name, value)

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

    def failure(self, error: BaseException, doing: str = "") -> PluginError:
        reason = describe_exception(error)
        if isinstance(error, AttributeError | TypeError) and "'Sentence'" in reason:
            reason += ". A Sentence's string is `.raw`, and its tokens are `.terms`"
        return PluginError(f"{self} failed{doing and ' '}{doing}: {reason}")

    def __str__(self) -> str:
        source = f" of plugin {self.entry.plugin}" if self.entry.plugin else ""
        return f"{self.entry.kind} {self.name!r}{source}"
