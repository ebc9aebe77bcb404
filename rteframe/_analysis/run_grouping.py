"""Which runs differ only in their seed, and which in what they were trained or tested on."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from rteframe._base.messages import counted
from rteframe._data.side_summary import SideSummary
from rteframe._store import naming
from rteframe._store.record import Record
from rteframe._store.result import Result

_Item = TypeVar("_Item")


def training_of(record: Record) -> Hashable:
    """A key that is the same for one training set, and for the samples of one size that seeds draw from it."""
    if record.train is None:
        return None
    limit = record.train_limit or record.limit
    return (record.train.name, record.train.sampled_from, limit) if limit else record.train.hash


def source_of(train: SideSummary) -> str:
    """A hash that is the same for a training set and for every sample of it."""
    return train.sampled_from or train.hash


def dataset_of(record: Record, whatever_size: bool = False) -> Hashable:
    """A key that is the same for the tables that differ only in the seed of their folds or of their sample.

    Cross-validation tests on the training side, and so on its sample. With `whatever_size`, samples of any size agree.
    """
    pairs: Hashable
    if record.cv and whatever_size:
        pairs = record.test.name, None
    elif record.cv and record.train_limit:
        pairs = record.test.name, record.train_limit
    elif record.limit:
        pairs = record.test.name, record.limit
    else:
        pairs = record.test.hash
    return pairs, record.cv, record.classes


def training_labels(records: Iterable[Record]) -> dict[Hashable, str]:
    """By `training_of`, as few words as tell each training set from the others. Empty where there is only one."""
    sets = {training_of(record): record.train for record in records if record.train}
    if len(sets) < 2:
        return {}
    # Copies of one file go by one name, which would otherwise seem to be what differs.
    names = {source_of(train): train.name for train in sets.values()}
    labels = {key: names[source_of(train)] for key, train in sets.items()}
    sizes = {key: counted(train.pairs, "pair") for key, train in sets.items()}
    if len(set(labels.values())) == 1 and len(set(sizes.values())) == len(sets):
        return sizes
    # One file can be trained on in two classes and in three.
    two_way = {labels[key] for key, train in sets.items() if train.contradiction is None}
    for key, train in sets.items():
        if train.contradiction is not None and labels[key] in two_way:
            labels[key] += ", three-way"
    for key in _with_shared_labels(labels):
        labels[key] += f" ({sizes[key]})"
    for key in _with_shared_labels(labels):
        labels[key] += f" #{source_of(sets[key])[:6]}"
    return labels


def _with_shared_labels(labels: Mapping[Hashable, str]) -> list[Hashable]:
    times = Counter(labels.values())
    return [key for key, label in labels.items() if times[label] > 1]


def with_training(name: str, label: str) -> str:
    return f"{name}, trained on {label}" if label else name


def full_name(name: str, record: Record, labels: Mapping[Hashable, str]) -> str:
    """The name, with the run's training set if `training_labels` gave it a label."""
    return with_training(name, labels.get(training_of(record), ""))


def across_seeds(
    items: Iterable[_Item], key: Callable[[_Item], Hashable], seeds: Callable[[_Item], set[int]]
) -> list[list[_Item]]:
    """The items in groups that have one key, in order. Two items that share a seed are never in one group."""
    groups: list[list[_Item]] = []
    by_key: dict[Hashable, list[list[_Item]]] = defaultdict(list)
    for item in items:
        candidates = by_key[key(item)]
        own_seeds = seeds(item)
        for group in candidates:
            if all(own_seeds.isdisjoint(seeds(member)) for member in group):
                group.append(item)
                break
        else:
            groups.append([item])
            candidates.append(groups[-1])
    return groups


def by_system(items: Iterable[_Item], record: Callable[[_Item], Record]) -> list[list[_Item]]:
    """Each system's seeds on one training set. Where a seed has several runs, the newest ones go together."""
    return across_seeds(
        sorted(items, key=lambda each: record(each).created, reverse=True),
        lambda each: (naming.seed_group_key(record(each)), training_of(record(each))),
        lambda each: {record(each).seed},
    )


def current(records: Sequence[Record]) -> set[str]:
    """Of records, newest first, the ids of those that no later run has taken the place of.

    A run takes the place of an older one with its name, table and training set, unless that is another of its seeds,
    or another system under a default name.
    """
    # By place and name, the newest run of each system that still stands there.
    standing: dict[Hashable, dict[Hashable, Record]] = defaultdict(dict)
    newest_ids: dict[Hashable, str] = {}
    for record in records:
        system = naming.seed_group_key(record)
        namesakes = standing[_place(record), record.name]
        if system not in namesakes:
            if any(naming.replaces(newer, record) for newer in namesakes.values()):
                continue
            namesakes[system] = record
        training = (record.train.hash, record.train_limit) if record.train else None
        newest_ids.setdefault((record.table, record.name, system, record.seed, training), record.id)
    return set(newest_ids.values())


def _place(record: Record) -> Hashable:
    """Runs in different places are told apart by their table or training set, and need no other name."""
    return record.table, training_of(record)


def told_apart(runs: Iterable[Result], merge_seeds: bool = True, public: bool = False) -> dict[str, Result]:
    """By id, the runs under names that differ wherever their rows would otherwise look the same."""
    by_id = {run.record.id: run for run in runs}
    names = naming.distinct_names([run.record for run in by_id.values()], _place, merge_seeds, public)
    for run_id, run in by_id.items():
        if names[run_id] != run.record.name:
            by_id[run_id] = evolve(run, record=evolve(run.record, name=names[run_id]))
    return by_id
