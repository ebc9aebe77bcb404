"""The facts of a run: what was tested on what, and the figures that it reached."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from attrs import asdict, field, fields, frozen
from attrs.validators import instance_of

from rteframe._data.layout import Task
from rteframe._data.options import Folds
from rteframe._data.side import Side
from rteframe._data.side_summary import SideSummary
from rteframe._metrics.figures import Figures
from rteframe._migrations import upgrade_data_hash, upgrade_stamps
from rteframe._parts.part import Part

# The keys of a run's JSON, in order. A record's other fields are for rteframe's own use.
_PUBLIC_KEYS = (
    "id",
    "name",
    "signature",
    "table",
    "task",
    "protocol",
    "classes",
    "folded",
    "limit",
    "train_limit",
    "unit",
    "train",
    "test",
    "metrics",
    "scored_without_ranking",
    "baseline",
    "groups",
    "group_sizes",
    "retriever",
    "features",
    "decider",
    "precision_interval",
    "seconds",
    "created",
    "notes",
    "warnings",
    "usage",
    "failed",
    "failed_in_training",
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@frozen
class GroupSize:
    """A group's labelled pairs, how many of them are entailed, and the baseline's figure on them."""

    pairs: int
    positive: int
    baseline: float


@frozen
class PrefittedSystem:
    """A system that was fitted before the run: its folder if it was a saved one, and the hash of what it learned."""

    folder: str | None
    hash: str


@frozen(kw_only=True)
class Rerun:
    """What is needed, besides its name and seed, to make the same run again. Specs are as the user wrote them."""

    # The arguments of a `System` and of a `Data`, with absolute paths to the data, and the metric that was tuned.
    system: dict[str, Any]
    data: dict[str, Any]
    metric: str | None
    # The plugin files that it used.
    plugins: list[str]
    # The relative paths that its specs name, and the folder that they start from.
    files: list[str]
    folder: str | None
    # The hashes and versions of its data, plugins and models, by name.
    fingerprints: dict[str, str]


@frozen(kw_only=True)
class Recipe:
    """What is needed, besides the run's seed, to fit its system again."""

    # The arguments of a `System` and of a `Data`. Each is None where something was passed in from Python.
    system: dict[str, Any] | None
    data: dict[str, Any] | None
    # The stamp of each part. Compare parts with `Record.stamps_for`.
    stamps: Sequence[Mapping[str, str]]
    # The hash of the training side. Compare a side with `was_trained_on`.
    data_hash: str | None
    # The metric that the run asked to be tuned.
    metric: str | None = None
    saved: PrefittedSystem | None = None
    # None where something was passed in from Python, where the system was fitted before, or where a file is unknown.
    rerun: Rerun | None = None

    def was_trained_on(self, side: Side) -> bool:
        return upgrade_data_hash(self.data_hash, self.stamps, side) == side.identity


@frozen(kw_only=True, eq=False)
class Record:
    """What a run's `run.json` holds. `signature` and `protocol` are for people to read: no code takes them apart."""

    id: str = field(validator=instance_of(str))
    name: str = field(validator=instance_of(str))
    signature: str = field(validator=instance_of(str))
    created: str = field(factory=now, validator=instance_of(str))
    # The version of rteframe that made the run.
    release: str

    # The system.
    name_is_given: bool
    # A hash of its parts and their options, which is the same for all of its seeds.
    system_key: str
    # The hashes of the user's own code and files, which an upgrade of rteframe leaves as they are.
    own_code: tuple[str, ...] = ()
    # Plain values of its parts, such as `LogisticRegression.C`, which tell it from other systems of its name.
    settings: dict[str, str] = field(factory=dict)
    # None for imported predictions.
    recipe: Recipe | None = None

    # The data, and how the system was tested on it. Runs can be compared where `table` is the same.
    table: str = field(validator=instance_of(str))
    task: Task = field(validator=instance_of(str))
    protocol: str = field(validator=instance_of(str))
    # The number of folds, or "group"; None where it was not cross-validated.
    cv: Folds | None = None
    # Whether a fold's system was trained on pairs that are related to those it was tested on.
    folds_leak: bool = False
    seed: int
    classes: int = 2
    # Whether the system answers in three classes, which were folded into the test side's two.
    folded: bool = False
    limit: int | None = None
    train_limit: int | None = None
    # The column that gave the test side's units.
    unit: str | None = None
    # The name of the dataset, where the test side is the whole of that dataset's.
    benchmark: str | None = None
    train: SideSummary | None = None
    test: SideSummary
    # The files that it was made from.
    inputs: list[str] = field(factory=list)

    # The figures. One that is undefined is None.
    metrics: Figures
    groups: dict[str, Figures]
    group_sizes: dict[str, GroupSize]
    # Whether it has confidences as well as decisions, and whether those have anything to rank.
    ranked: bool
    has_ranking: bool
    # The class index that the baseline always answers, and the figure that it reaches.
    majority: int
    baseline: float
    retriever: dict[str, float] | None = None
    features: list[str] = field(factory=list)
    # Under cross-validation this is the summary of a fit on all rows, and the folds' own follow.
    decider: dict[str, Any] = field(factory=dict, validator=instance_of(dict))
    fold_deciders: list[dict[str, Any]] = field(factory=list)
    precision_interval: list[float] | None = None

    # The work. `seconds` includes the time that scores from the cache first took, except for the `untimed_scores`.
    seconds: float | None = None
    from_cache: int = 0
    untimed_scores: int = 0
    # The sums of what its scorers reported, and how many test and training pairs they could not score.
    usage: dict[str, float] = field(factory=dict)
    failed: int = 0
    failed_in_training: int = 0

    notes: list[str] = field(factory=list, validator=instance_of(list))
    # The one of the notes that says where imported predictions came from.
    source_note: str | None = None
    # What casts doubt on the figures. They are shown wherever the figures are.
    warnings: list[str] = field(factory=list, validator=instance_of(list))

    @property
    def imported(self) -> bool:
        return self.recipe is None

    @property
    def is_complete(self) -> bool:
        """Whether every pair was scored. If not, the same run may do better another time."""
        return not (self.failed or self.failed_in_training)

    @property
    def size(self) -> GroupSize:
        """The size of the whole test side, in the form of a group's."""
        return GroupSize(self.test.pairs, self.test.positive, self.baseline)

    def stamps_for(self, parts: Sequence[Part]) -> Sequence[Mapping[str, str]]:
        """The stamps to compare with those of `parts` and their helpers, which were assembled from the recipe."""
        assert self.recipe is not None
        return upgrade_stamps(self.recipe.stamps, self.signature, parts)

    def to_json(self) -> dict[str, Any]:
        """What users see of it."""
        described = self.to_stored()
        described["scored_without_ranking"] = self.ranked and not self.has_ranking
        return {key: described[key] for key in _PUBLIC_KEYS}

    def to_stored(self) -> dict[str, Any]:
        """Every field, as plain values."""
        stored = asdict(self)
        stored["test"] = self.test.to_json()
        stored["train"] = self.train.to_json() if self.train else None
        return stored

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Record:
        """The reverse of `to_stored`. Keys that a later release added are passed over."""
        values = _known_fields(cls, stored)
        values["test"] = _side_summary(stored["test"])
        if stored["train"] is not None:
            values["train"] = _side_summary(stored["train"])
        if stored["recipe"] is not None:
            values["recipe"] = _recipe(stored["recipe"])
        values["own_code"] = tuple(stored["own_code"])
        values["group_sizes"] = {name: _group_size(stored["group_sizes"][name]) for name in stored["groups"]}
        return cls(**values)


def _known_fields(kind: type[Any], stored: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: stored[each.name] for each in fields(kind) if each.name in stored}


def _group_size(stored: Mapping[str, Any]) -> GroupSize:
    return GroupSize(stored["pairs"], stored["positive"], stored["baseline"])


def _side_summary(stored: Mapping[str, Any]) -> SideSummary:
    return SideSummary(**_known_fields(SideSummary, stored))


def _recipe(stored: Mapping[str, Any]) -> Recipe:
    values = _known_fields(Recipe, stored)
    if stored.get("saved"):
        values["saved"] = PrefittedSystem(**_known_fields(PrefittedSystem, stored["saved"]))
    if stored.get("rerun"):
        values["rerun"] = Rerun(**_known_fields(Rerun, stored["rerun"]))
    return Recipe(**values)
