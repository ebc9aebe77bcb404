"""From specs, functions and objects to parts, and from normalisers to views."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import shorten, suggestion
from rteframe._parts.options import Option, declared_options, options_of
from rteframe._parts.overrides import Overrides, is_address
from rteframe._parts.part import Part, with_paths_changed
from rteframe._parts.registry import Entry, Kind, Registry, takes
from rteframe._parts.spec import SpecWithObjects, Written, format_spec, parse_spec

DEFAULT_LANGUAGE = "english"
DEFAULT_NORMALISER = "stem"
_LARGEST_SEED = 2**32 - 1


@frozen(eq=False)
class Factory:
    """Makes parts for one run, whose seed and language their options of those names receive."""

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
    # The files that its parts and data came from, which no output may replace.
    inputs: set[Path] = field(factory=set, init=False)
    _views: dict[str, NormaliserView] = field(factory=dict, init=False)

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.seed <= _LARGEST_SEED:
            raise InputError(f"--seed takes a number from 0 to {_LARGEST_SEED}, not {self.seed}.")
        self.inputs.update(path for file in self.registry.settings.files for path in [file.path, *dict(file.helpers)])

    def part(
        self, kind: Kind, given: Any, normaliser: Any = None, expanders: Sequence[Any] = (), **received: Any
    ) -> Part:
        """`given` is a spec, a registry entry, or a function, class or object."""
        written: dict[str, Written] = {}
        if isinstance(given, str):
            name, written = parse_spec(given)
            entry = self.registry.entry(kind, name)
            if self.overrides is not None and kind != "reader":
                written = self._overridden(entry, written, self.overrides)
        else:
            entry = given if isinstance(given, Entry) else self._adopt(kind, given)
        options = options_of(entry.target)
        values = {name: option.default for name, option in options.items() if option.has_plain_default}
        received = {"seed": self.seed, "language": self.language, **received}
        settings = {"classes": self.classes, "metric": self.metric}
        received |= {name: value for name, value in settings.items() if value and takes(entry, name)}
        values |= {name: value for name, value in received.items() if name in options}
        accepted = [*options, "normaliser"] if reads_terms(entry) else list(options)
        if "classes" in written and takes(entry, "classes"):
            raise InputError(f"{kind} {entry.name} gets classes= from the run. Use --classes.")
        for name, value in written.items():
            if name not in accepted:
                hint = suggestion(name, accepted) if accepted else "It takes none."
                if holding := [key for key in written if key in options and options[key].takes_scorer]:
                    hint += f" An inner scorer's options go inside quotes: {holding[0]}='NAME:a=1,b=2'."
                raise InputError(f"{kind} {entry.name} has no option {name!r}. {hint}")
            if name in options and name != "expander":
                values[name] = self._convert(entry, options[name], value)
        if missing := [name for name, option in options.items() if option.required and name not in values]:
            raise InputError(f"{kind} {entry.name} needs an option: write {entry.name}:{missing[0]}=VALUE.")
        run_expanders = expanders
        if "expander" in written:
            expanders = [name for name in written["expander"] if name]
        else:
            expanders = [*getattr(entry.target, "default_expanders", ()), *expanders]
        made = [self.part("expander", each) for each in expanders if "expander" in options]
        if "expander" in options:
            values["expander"] = ()
        held, view = self._held(entry, given, values, normaliser, run_expanders), None
        if kind in ("scorer", "retriever"):
            if "normaliser" in written:
                normaliser = "+".join(written["normaliser"])
            elif normaliser is None:
                normaliser = values.get("normaliser") or ("lemma" if made else DEFAULT_NORMALISER)
            if "normaliser" in options and "normaliser" not in written and isinstance(normaliser, str):
                values["normaliser"] = normaliser
            view = self.view(normaliser)
        part = Part(
            entry, self, values, written, tuple({each.identity.key: each for each in made}.values()), view, held
        )
        part.keep_secrets()
        self.inputs.update(part.files())
        if view:
            part.main(part.instance)
        return part

    def _overridden(self, entry: Entry, stored: dict[str, Written], overrides: Overrides) -> dict[str, Written]:
        """A stored part's options, with the user's in their place. An address that is not the user's is refused."""
        given, options = overrides.for_part(entry, stored), options_of(entry.target)
        if overrides.offline and hasattr(entry.target, "concurrent_calls"):
            return stored | given
        for name, value in stored.items():
            if name in given or name not in options or options[name].takes_scorer or not is_address(value):
                continue
            address = "+".join(value)
            if address.rstrip("/") != self._usual_address(entry, stored, options[name]):
                raise InputError(
                    f"its {entry.kind} {entry.name} would send your data, and any key, to {address}. "
                    f"If you trust that address, give it yourself: --scorer {format_spec(entry.name, {name: value})}. "
                    "In Python, give that spec as options=."
                )
        return stored | given

    def _usual_address(self, entry: Entry, stored: dict[str, Written], option: Option) -> str | None:
        """Where a part would go without an option: to its default, or to what it finds in the environment."""
        if option.required:
            return None
        if isinstance(option.default, str) and option.default:
            return option.default.rstrip("/")
        others = {name: value for name, value in stored.items() if name != option.name}
        return self.part(entry.kind, format_spec(entry.name, others)).identity.resource

    def _held(self, entry: Entry, given: Any, values: dict[str, Any], *shared: Any) -> dict[str, Part]:
        """The scorers that a scorer's options name. They share the run's normaliser and expanders."""
        target, objects = entry.target, given.objects if isinstance(given, SpecWithObjects) else {}
        names = [
            name for name, option in declared_options(target).items() if option.takes_scorer and entry.kind == "scorer"
        ]
        if others := objects.keys() - set(names):
            raise InputError(f"{entry.kind} {entry.name}: {min(others)}= takes no function or object.")
        inner = {name: objects.get(name, values.get(name, getattr(target, name, None))) for name in names}
        held = {name: self.part("scorer", each, *shared) for name, each in inner.items() if each is not None}
        values |= {name: None for name in held if name in values}
        return held

    def _adopt(self, kind: Kind, target: Any) -> Entry:
        name = getattr(target, "__name__", type(target).__name__).strip("<>")
        if (
            kind == "decider"
            and hasattr(target, "predict")
            and hasattr(target, "fit")
            and not hasattr(target, "decide")
        ):
            from rteframe._parts.classifier import ClassifierDecider

            target = ClassifierDecider(target() if inspect.isclass(target) else target, self.seed, self.classes)
        return Entry(kind, name, target, None)

    def _convert(self, entry: Entry, option: Option, written: Written) -> Any:
        where = f"{entry.kind} {entry.name}: {option.name}="
        try:
            value = option.convert(written)
        except ValueError:
            given = "" if option.untracked else f", not {shorten('+'.join(written))!r}"
            raise InputError(f"{where} takes {option.expected}{given}.") from None

        def located(path: Path) -> Path:
            path = self.folder / path if self.folder else path
            if not option.untracked and not path.exists():
                raise InputError(f"{where} names {path}, which does not exist.")
            return path

        return with_paths_changed(value, located)

    def view(self, normaliser: Any = DEFAULT_NORMALISER) -> NormaliserView:
        if isinstance(normaliser, NormaliserView):
            return normaliser
        if not isinstance(normaliser, str):
            return NormaliserView(self.part("normaliser", normaliser))
        if normaliser not in self._views:
            self._views[normaliser] = NormaliserView(self.part("normaliser", normaliser))
        return self._views[normaliser]


def reads_terms(entry: Entry) -> bool:
    return entry.kind in ("scorer", "retriever") and bool(getattr(entry.target, "reads_terms", True))


class NormaliserView:
    """A normaliser as sentences use it. Equal keys mean equal terms, so systems can share them."""

    def __init__(self, part: Part) -> None:
        self.part, self.key = part, part.identity.key
        part.main(part.instance)

    def switch(self, normaliser: str) -> NormaliserView:
        return self.part.factory.view(normaliser)

    def normalise_all(self, raws: Sequence[str]) -> Iterator[Sequence[str]]:
        return map(partial(self.part.terms, self.part.main(self.part.instance)), raws)
