"""What a part can do: every optional member of the plugin contract, with its type and its default.

`ClassTags` holds what is known without making an instance, so that listing parts loads no model. `Tags` holds what
may depend on a part's options. No other module asks whether a part has an attribute.

Each tag is read and checked when it is first wanted. Reading them all at once would run properties that work only after
`fit`, and would reject a decider, say, whose own attribute happens to share its name with a tag of scorers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Generic, TypeVar, cast

from rteframe._base.errors import PluginError, RteframeError
from rteframe._base.messages import describe_exception

T = TypeVar("T")
_MISSING = object()
MAIN_METHODS = {
    "reader": "read",
    "normaliser": "normalise",
    "expander": "expand",
    "scorer": "score",
    "decider": "decide",
    "retriever": "retrieve",
    "metric": "value",
}


class _InvalidTagError(Exception):
    """Its message says what the value must be."""


def _present(value: Any) -> bool:
    return True


def _method(value: Any) -> Callable[..., Any] | None:
    return value if callable(value) else None


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _names(value: Any) -> tuple[str, ...]:
    """Any other value is taken for an attribute of the plugin's own, which only shares the tag's name."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return ()
    return tuple(name for name in value if isinstance(name, str))


def _names_by_role(value: Any) -> dict[str, tuple[str, ...]]:
    if not isinstance(value, Mapping):
        return {}
    return {role: _names(names) for role, names in value.items()}


def _sequence(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Sequence) else ()


def _count_from(least: int) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        if not isinstance(value, Integral) or value < least:
            raise _InvalidTagError(f"a whole number from {least} up")
        return int(value)

    return check


def _number(value: Any) -> float:
    if not isinstance(value, Real):
        raise _InvalidTagError("a number")
    return cast(float, value)


def _optional_number(value: Any) -> float | None:
    return None if value is None else _number(value)


def _bounds(value: Any) -> tuple[float, float] | None:
    if not value:
        return None
    try:
        return float(value[0]), float(value[1])
    except (TypeError, ValueError, LookupError):
        raise _InvalidTagError("two numbers, such as (0, 1)") from None


def _column_names(value: Any) -> tuple[str, ...]:
    if value is None:
        return ()
    if not isinstance(value, Iterable):
        raise _InvalidTagError("a list of names")
    return tuple(map(str, value))


def _tallies(value: Any) -> dict[str, str]:
    try:
        return dict(value)
    except (TypeError, ValueError):
        raise _InvalidTagError("a mapping of columns to words") from None


class _Record:
    """The tags of one class, function or object. `owner` names the part in messages."""

    def __init__(self, subject: Any, owner: str) -> None:
        self._subject = subject
        self._owner = owner

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._subject, self._owner)

    def read(self, attribute: str, check: Callable[[Any], T], default: T) -> T:
        try:
            value = getattr(self._subject, attribute, _MISSING)
            return default if value is _MISSING else check(value)
        except _InvalidTagError as error:
            raise PluginError(f"the {attribute} of {self._owner} must be {error}.") from None
        except RteframeError:
            raise
        except Exception as error:
            raise PluginError(f"{self._owner} failed in {attribute}: {describe_exception(error)}") from error


class _Tag(Generic[T]):
    """A field of a record. It reads the part's attribute of the same name, unless `attribute` names another."""

    def __init__(self, check: Callable[[Any], T], default: T, attribute: str = "") -> None:
        self._check = check
        self._default = default
        self._attribute = attribute

    def __set_name__(self, record: type, name: str) -> None:
        self._name = name

    def __get__(self, record: _Record, _: object = None) -> T:
        if record is None:
            return self
        value = record.read(self._attribute or self._name, self._check, self._default)
        vars(record)[self._name] = value  # Python looks there first from now on.
        return value


class ClassTags(_Record):
    """What a part declares on the class or function itself. `entry.tags` gives them."""

    description = _Tag(_text, None)
    version = _Tag(_text, None)
    # The packages whose versions go into a run's signature.
    libraries = _Tag[tuple[str, ...]](_names, ())
    # What `rteframe data fetch` gets for it.
    resources = _Tag[tuple[Any, ...]](_sequence, ())
    # The run's settings, `classes` and `metric`, that it gets as options.
    receives = _Tag[tuple[str, ...]](_names, ())
    # Whether its results depend on the run's normaliser.
    reads_terms = _Tag(bool, True)
    default_expanders = _Tag[tuple[Any, ...]](tuple, ())
    # For a reader, the names that its corpora give to the column of each role, such as `text` or `label`.
    column_names = _Tag[Mapping[str, tuple[str, ...]]](_names_by_role, {})
    calls_service = _Tag(_present, False, "concurrent_calls")
    has_class_columns = _Tag(_present, False, "class_columns")
    has_detect = _Tag(_present, False, "detect")
    has_fit = _Tag(_present, False, "fit")
    has_identity = _Tag(_present, False, "identity")
    has_score = _Tag(_present, False, "score")
    has_version = _Tag(_present, False, "version")

    @cached_property
    def is_classifier(self) -> bool:
        """Whether it has the methods of a scikit-learn classifier, and not those of a decider."""
        return self.has_fit and self.read("predict", _present, False) and not self.read("decide", _present, False)

    @property
    def attributes(self) -> dict[str, Any] | None:
        """All the attributes of an object, or None where it has no `__dict__`."""
        return getattr(self._subject, "__dict__", None)

    def attribute_values(self, names: Iterable[str]) -> dict[str, Any]:
        """The values of those names that it has. An object that was passed in keeps its options this way."""
        return {name: getattr(self._subject, name) for name in names if hasattr(self._subject, name)}


class Tags(_Record):
    """What an instance of a part declares. `part.tags` gives them, and `part.tags_of` those of a fitted instance.

    An optional method is the bound method, or None where the part has none.
    """

    # Every kind
    deterministic = _Tag(bool, True)
    concurrent_calls = _Tag(_count_from(1), 1)
    calls_service = _Tag(_present, False, "concurrent_calls")
    fit = _Tag(_method, None)
    get_state = _Tag(_method, None)
    set_state = _Tag(_method, None)

    # Scorers
    scores_batches = _Tag(_present, False, "score")
    cache = _Tag(bool, False)
    # Whether a score depends on the two strings alone, whatever the scorer's code seems to read.
    strings_only = _Tag(bool, False)
    # Beside `strings_only`, whether it depends on the pair's question too.
    reads_questions = _Tag(bool, False)
    # None leaves the size of a batch to the core.
    pairs_per_call = _Tag[int | None](_count_from(1), None)
    inner_folds = _Tag(_count_from(0), 5)
    learns_each_hypothesis = _Tag(bool, False)
    # The score from which the scorer itself means yes.
    means_yes_from = _Tag(_optional_number, None)
    tolerance = _Tag(_number, 1e-9)
    explain = _Tag(_method, None)
    price = _Tag(_method, None)
    score_claims = _Tag(_method, None)
    score_from_claims = _Tag(_method, None)

    # Deciders
    needs_training = _Tag(bool, True)
    # False where its other options leave nothing for the run's metric to tune.
    tunes_metric = _Tag(bool, True)
    decide = _Tag(_method, None)
    summary = _Tag(_method, None)
    explain_threshold = _Tag(_method, None)
    feature_groups = _Tag(_method, None)
    class_probabilities = _Tag(_method, None)

    # Readers
    detect = _Tag(_method, None)
    read_records = _Tag(_method, None)

    # Metrics
    title = _Tag[str | None](str, None)
    bounds = _Tag(_bounds, None)
    statistics = _Tag(_method, None)
    unit_statistics = _Tag(_method, None)

    @cached_property
    def lower_is_better(self) -> bool:
        """In scikit-learn, a function's name says so."""
        by_name = self.read("__name__", str, "").endswith(("_loss", "_error"))
        return self.read("lower_is_better", bool, by_name)

    @cached_property
    def gives_probabilities(self) -> bool:
        """Whether a scorer's score is the probability of entailment."""
        return self.read("gives_probabilities", bool, bool(self.class_columns))

    @property
    def scores_with_claims(self) -> bool:
        """Whether one call of `score_claims` gives a scorer's scores as well as its claims."""
        return self.score_claims is not None and self.score_from_claims is not None

    # A scorer may learn its columns in `fit`, or as it scores. So these three are read at each use.

    @property
    def columns(self) -> tuple[str, ...]:
        """The names for the columns of a two-dimensional array of scores."""
        return self.read("columns", _column_names, ())

    @property
    def class_columns(self) -> tuple[str, ...]:
        """The columns that hold the probabilities of entailment, neutral and contradiction."""
        return self.read("class_columns", _column_names, ())

    @property
    def tallies(self) -> dict[str, str]:
        """The columns that are counted and are no features, each with the words that report its count."""
        return self.read("tallies", _tallies, {})


def name_of(target: Any) -> str:
    """The name of a function or class that was passed in, or else that of the object's class."""
    return str(getattr(target, "__name__", type(target).__name__)).strip("<>")


def main_method(instance: Any, kind: str, owner: object) -> Callable[..., Any]:
    """The method that does the work of this kind of part, or the part itself where it is a function."""
    name = MAIN_METHODS[kind]
    function: Callable[..., Any] = getattr(instance, name, instance)
    if not callable(function):
        raise PluginError(f"{owner} is not a function and has no {name}() method.")
    return function
