"""Making parts from specs, functions and objects, and views from normalisers."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._parts.entry import Entry, Kind
from rteframe._parts.option_values import option_values
from rteframe._parts.options import Option
from rteframe._parts.overrides import Overrides, is_address
from rteframe._parts.part import Part
from rteframe._parts.registry import Registry
from rteframe._parts.spec import SpecWithObjects, Written, format_spec, parse_spec
from rteframe._parts.tags import name_of

DEFAULT_LANGUAGE = "english"
DEFAULT_NORMALISER = "stem"
# Expanders look up lemmas.
_NORMALISER_FOR_EXPANDERS = "lemma"
_LARGEST_SEED = 2**32 - 1


@frozen(eq=False)
class Factory:
    """Makes the parts of one run, and gives them the run's settings that they have options for."""

    registry: Registry
    seed: int = 0
    language: str = DEFAULT_LANGUAGE
    # Where relative paths in specs start from, if not the working folder.
    folder: Path | None = None
    classes: int = 2
    # What a decider should tune: a `Tuned`, whose `part` is the metric.
    metric: Any = None
    # Set where the specs come from a stored run or a saved system.
    overrides: Overrides | None = None
    _views: dict[str, NormaliserView] = field(factory=dict, init=False)

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.seed <= _LARGEST_SEED:
            raise InputError(f"--seed takes a number from 0 to {_LARGEST_SEED}, not {self.seed}.")

    def part(
        self, kind: Kind, given: Any, normaliser: Any = None, expanders: Sequence[Any] = (), **received: Any
    ) -> Part:
        """The part for a spec, a registry entry, or a function, class or object.

        `normaliser` and `expanders` are the system's. `received` goes to any options of the same names.
        """
        entry, written = self._look_up(kind, given)
        values = option_values(entry, written, self._run_settings(entry) | received, self.folder)
        own_expanders = self._expanders(entry, written, expanders)
        inner_scorers = self._inner_scorers(entry, given, values, normaliser, expanders)

        # `Part.create` fills these in for each instance.
        if "expander" in entry.options:
            values["expander"] = ()
        values |= {name: None for name in inner_scorers if name in values}

        view = None
        if entry.reads_sentences:
            normaliser = _choose_normaliser(written, normaliser, values, own_expanders)
            if "normaliser" in entry.options and "normaliser" not in written and isinstance(normaliser, str):
                values["normaliser"] = normaliser
            view = self.view(normaliser)

        gets_metric = self.metric is not None and values.get("metric") is self.metric
        part = Part(
            entry=entry,
            values=values,
            written=written,
            registry=self.registry,
            seed=self.seed,
            language=self.language,
            classes=self.classes if "classes" in entry.tags.receives else 2,
            expanders=own_expanders,
            inner_scorers=inner_scorers,
            view=view,
            tuned=self.metric.part if gets_metric else None,
        )
        part.keep_secrets()
        note_inputs(*part.files())
        if entry.reads_sentences:
            part.main(part.instance)  # A wrong option or a missing method shows before any work is done.
        return part

    def view(self, normaliser: Any = DEFAULT_NORMALISER) -> NormaliserView:
        if isinstance(normaliser, NormaliserView):
            return normaliser
        if not isinstance(normaliser, str):
            return NormaliserView(self.part("normaliser", normaliser), self)
        if normaliser not in self._views:
            self._views[normaliser] = NormaliserView(self.part("normaliser", normaliser), self)
        return self._views[normaliser]

    def _look_up(self, kind: Kind, given: Any) -> tuple[Entry, dict[str, Written]]:
        """The entry that `given` stands for, and the options that it writes out."""
        if isinstance(given, Entry):
            return given, {}
        if not isinstance(given, str):
            return self._passed_in(kind, given), {}
        name, written = parse_spec(given)
        entry = self.registry.entry(kind, name)
        if self.overrides is not None and kind != "reader":
            written = self._overridden(entry, written, self.overrides)
        return entry, written

    def _passed_in(self, kind: Kind, target: Any) -> Entry:
        entry = Entry(kind, name_of(target), target, plugin=None)
        if kind == "decider" and entry.tags.is_classifier:
            from rteframe._parts.classifier import ClassifierDecider

            classifier = target() if inspect.isclass(target) else target
            return Entry(kind, entry.name, ClassifierDecider(classifier, self.seed, self.classes), plugin=None)
        return entry

    def _run_settings(self, entry: Entry) -> dict[str, Any]:
        settings: dict[str, Any] = {"seed": self.seed, "language": self.language}
        if "classes" in entry.tags.receives:
            settings["classes"] = self.classes
        if "metric" in entry.tags.receives and self.metric:
            settings["metric"] = self.metric
        return settings

    def _expanders(self, entry: Entry, written: Mapping[str, Written], of_system: Sequence[Any]) -> tuple[Part, ...]:
        """Those that the spec names, or else the part's default ones and the system's. Each comes once."""
        if "expander" not in entry.options:
            return ()
        if "expander" in written:
            wanted = [name for name in written["expander"] if name]
        else:
            wanted = [*entry.tags.default_expanders, *of_system]
        parts = [self.part("expander", each) for each in wanted]
        return tuple({part.identity.key: part for part in parts}.values())

    def _inner_scorers(
        self, entry: Entry, given: Any, values: Mapping[str, Any], normaliser: Any, expanders: Sequence[Any]
    ) -> dict[str, Part]:
        """The scorers that a scorer's options name. They share the system's normaliser and expanders."""
        names = []
        if entry.kind == "scorer":
            names = [name for name, option in entry.declared_options.items() if option.takes_scorer]
        objects = given.objects if isinstance(given, SpecWithObjects) else {}
        misplaced = objects.keys() - set(names)
        if misplaced:
            raise InputError(f"{entry.kind} {entry.name}: {min(misplaced)}= takes no function or object.")
        scorers = {**entry.tags.attribute_values(names), **values, **objects}
        return {
            name: self.part("scorer", scorers[name], normaliser, expanders)
            for name in names
            if scorers.get(name) is not None
        }

    def _overridden(self, entry: Entry, stored: dict[str, Written], overrides: Overrides) -> dict[str, Written]:
        """A stored part's options, with the user's in their place."""
        given = overrides.for_part(entry, stored)
        sends_nothing = overrides.offline and entry.tags.calls_service
        if not sends_nothing:
            for name in stored:
                if name not in given and name in entry.options:
                    self._refuse_unusual_address(entry, stored, entry.options[name])
        return stored | given

    def _refuse_unusual_address(self, entry: Entry, stored: Mapping[str, Written], option: Option) -> None:
        value = stored[option.name]
        if option.takes_scorer or not is_address(value):
            return
        address = "+".join(value)
        if address.rstrip("/") != self._usual_address(entry, stored, option):
            spec = format_spec(entry.name, {option.name: value})
            raise InputError(
                f"its {entry.kind} {entry.name} would send your data, and any key, to {address}. "
                f"If you trust that address, give it yourself: --scorer {spec}. "
                "In Python, give that spec as options=."
            )

    def _usual_address(self, entry: Entry, stored: Mapping[str, Written], option: Option) -> str | None:
        """Where a part would go without an option: to its default, or to what it finds in the environment."""
        if option.required:
            return None
        if isinstance(option.default, str) and option.default:
            return option.default.rstrip("/")
        others = {name: value for name, value in stored.items() if name != option.name}
        return self.part(entry.kind, format_spec(entry.name, others)).resource


def _choose_normaliser(
    written: Mapping[str, Written], of_system: Any, values: Mapping[str, Any], expanders: Sequence[Part]
) -> Any:
    if "normaliser" in written:
        return "+".join(written["normaliser"])
    if of_system is not None:
        return of_system
    if values.get("normaliser"):
        return values["normaliser"]
    return _NORMALISER_FOR_EXPANDERS if expanders else DEFAULT_NORMALISER


class NormaliserView:
    """A normaliser as sentences use it. Equal keys mean equal terms, so systems can share them."""

    def __init__(self, part: Part, factory: Factory) -> None:
        self.part = part
        self.key = part.identity.key
        self._factory = factory
        part.main(part.instance)  # A missing method shows before any work is done.

    def switch(self, normaliser: str) -> NormaliserView:
        return self._factory.view(normaliser)

    def normalise_all(self, raws: Sequence[str]) -> Iterator[Sequence[str]]:
        normalise = self.part.main(self.part.instance)
        return map(partial(self.part.terms, normalise), raws)
