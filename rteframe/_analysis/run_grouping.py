"""Which runs differ only in their seed, and which in what they were trained or tested on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from attrs import evolve

from rteframe._base.messages import counted
from rteframe._store import naming
from rteframe._store.naming import SEED, seed_of, system_of
from rteframe._store.record import Record, Result

_Item = TypeVar("_Item")


def _limit(record: Record) -> int | None:
    # Release 0.1.0 has it only in the recipe.
    return record.limit or ((record.recipe or {}).get("data") or {}).get("limit")


def training_of(record: Record) -> Hashable:
    """The same for one training set, and for the samples of one size that seeds draw from it."""
    if not (train := record.train):
        return None
    limit = record.train_limit or _limit(record)
    return (train["name"], train.get("sampled_from"), limit) if limit else str(train["hash"])


def source_of(train: Mapping[str, Any]) -> str:
    """The same for a training set and for every sample of it."""
    return str(train.get("sampled_from", train["hash"]))


def dataset_of(record: Record, whatever_size: bool = False) -> Hashable:
    """The same for the tables that differ only in the seed of their folds or of their sample."""
    # Cross-validation tests on the training side, and so on its sample.
    folded = record.protocol != "test"
    limit = (folded and record.train_limit) or _limit(record)
    sampled = record.test["name"], None if folded and whatever_size else limit
    pairs = sampled if limit or (folded and whatever_size) else record.test["hash"]
    return pairs, SEED.sub("", record.protocol), record.classes


def training_labels(records: Iterable[Record]) -> dict[Hashable, str]:
    """For each training set, as few words as tell it from the others. Empty where all are one."""
    trained = {training_of(record): record.train for record in records if record.train}
    labels = {key: str(train["name"]) for key, train in trained.items()}
    if len(set(labels.values())) == 1 and len({train["pairs"] for train in trained.values()}) == len(labels):
        labels = {key: counted(train["pairs"], "pair") for key, train in trained.items()}
    details: list[Callable[[Hashable], str]] = [
        lambda key: f" ({counted(trained[key]['pairs'], 'pair')})",
        lambda key: f" #{source_of(trained[key])[:6]}",
    ]
    for detail in details:
        times = Counter(labels.values())
        labels = {key: label + detail(key) if times[label] > 1 else label for key, label in labels.items()}
    return labels if len(labels) > 1 else {}


def full_name(name: str, record: Record, labels: Mapping[Hashable, str]) -> str:
    return f"{name}, trained on {label}" if (label := labels.get(training_of(record))) else name


def across_seeds(
    items: Iterable[_Item], key: Callable[[_Item], Hashable], seeds: Callable[[_Item], set[int]]
) -> list[list[_Item]]:
    """The items that have one key gathered, in order, but never two that share a seed."""
    gathered: list[list[_Item]] = []
    open_to: dict[Hashable, list[tuple[list[_Item], set[int]]]] = {}
    for item in items:
        own, rivals = seeds(item), open_to.setdefault(key(item), [])
        if not (found := next((each for each in rivals if each[1].isdisjoint(own)), None)):
            rivals.append(found := ([], set()))
            gathered.append(found[0])
        found[0].append(item)
        found[1].update(own)
    return gathered


def by_system(items: Iterable[_Item], record: Callable[[_Item], Record]) -> list[list[_Item]]:
    """Each system's seeds on one training set. Where a seed has several runs, the newest ones go together."""
    return across_seeds(
        sorted(items, key=lambda each: record(each).created, reverse=True),
        lambda each: (system_of(record(each)), training_of(record(each))),
        lambda each: {seed_of(record(each))},
    )


def current(records: Sequence[Record]) -> set[str]:
    """Of records, newest first, the ids of those that no later run has taken the place of.

    A run takes the place of an older one with its name, table and training set, unless that is another of its seeds,
    or another system under a default name.
    """
    systems: dict[Hashable, dict[Hashable, Record]] = {}
    kept: dict[Hashable, str] = {}
    for record in records:
        system = system_of(record)
        rivals = systems.setdefault((_place(record), record.name), {})
        if system not in rivals and any(naming.replaces(newer, record) for newer in rivals.values()):
            continue
        rivals.setdefault(system, record)
        training = (record.train or {}).get("hash"), record.train_limit
        kept.setdefault((record.table, record.name, system, seed_of(record), training), record.id)
    return set(kept.values())


def _place(record: Record) -> Hashable:
    return record.table, training_of(record)


def told_apart(runs: Iterable[Result], merge_seeds: bool = True, public: bool = False) -> dict[str, Result]:
    """By id, the runs under names that differ wherever their rows would otherwise look the same."""
    by_id = {run.record.id: run for run in runs}
    names = naming.distinct_names([run.record for run in by_id.values()], _place, merge_seeds, public)
    for run_id, run in by_id.items():
        if names[run_id] != run.record.name:
            by_id[run_id] = evolve(run, record=evolve(run.record, name=names[run_id]))
    return by_id
