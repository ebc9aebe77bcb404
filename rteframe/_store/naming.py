"""Which runs are of one system, and names that tell apart the systems that share a name.

A stored name is never changed. Where several systems have it, each is shown with qualifiers, as in
`dice/LogisticRegression (C=0.1)`, and that longer name finds the run too.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from rteframe._store.record import Record

_QUALIFIED_NAME = re.compile(r"(?P<name>.*) \((?P<qualifiers>[^()]*)\)(?P<seed>/seed=\d+)?")
_MOST_SETTINGS = 3
_HASH_LENGTH = 6

# Where a run is shown, such as its table. Runs in different places need no qualifier to be told apart.
Place = Callable[[Record], Hashable]


def system_name(record: Record) -> str:
    """The run's name, without the seed that a default name ends in."""
    return record.name.removesuffix(f"/seed={record.seed}")


def bare_name(name: str) -> str:
    """A name without its seed and its qualifiers."""
    name = re.sub(r"/seed=\d+$", "", name)
    match = _QUALIFIED_NAME.fullmatch(name)
    return match["name"] if match else name


def seed_group_key(record: Record) -> tuple[str, str]:
    """The same for all of a system's seeds. Imported predictions are known by their name alone."""
    return system_name(record), record.system_key


def replaces(newer: Record, older: Record) -> bool:
    """Whether a run takes the place of an older run of another system with the same name.

    It does where the user chose both names, or where only rteframe has changed between the two.
    """
    if newer.name_is_given and older.name_is_given:
        return True
    return newer.release != older.release and newer.own_code == older.own_code


def stands_for(record: Record, other: Record) -> bool:
    """Whether a run, perhaps of another table or seed, counts as a run of the other's system."""
    if system_name(record) != system_name(other):
        return False
    return record.name_is_given or other.name_is_given or record.own_code == other.own_code


def qualified(name: str, qualifiers: Sequence[str]) -> str:
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def hash_qualifier(system_key: str) -> str:
    return "#" + system_key[:_HASH_LENGTH]


def _seed_qualifier(record: Record) -> str:
    return f"seed={record.seed}"


def _setting_qualifier(key: str, settings: Mapping[str, str]) -> str:
    """A setting as `C=0.1`, or with its part's name if another part has a setting of that name."""
    option = key.rpartition(".")[2]
    is_shared = any(other != key and other.rpartition(".")[2] == option for other in settings)
    return f"{key if is_shared else option}={settings[key]}"


def differing_settings(systems: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """For each system, as qualifiers, a few settings that all the systems have and that tell them apart."""

    def count_distinct(keys: Sequence[str]) -> int:
        return len({tuple(settings[key] for key in keys) for settings in systems})

    chosen: list[str] = []
    for key in systems[0]:
        if len(chosen) == _MOST_SETTINGS:
            break
        all_have_it = all(key in settings for settings in systems)
        if all_have_it and count_distinct([*chosen, key]) > count_distinct(chosen):
            chosen.append(key)
    return [[_setting_qualifier(key, settings) for key in chosen] for settings in systems]


def distinct_names(
    records: Sequence[Record], place: Place, merge_seeds: bool = True, public: bool = False
) -> dict[str, str]:
    """The name to show for each run's id.

    Names get qualifiers until they differ: settings, then the system's hash, then the seed, then the run's id.
    """
    names = _Names(records, place)
    names.add_settings(public)
    names.add_hashes()
    if not merge_seeds:
        names.add_seeds()
    names.add_ids()
    return {record.id: names.of_run(record) for record in records}


class _Names:
    """Some runs' names, as they gain qualifiers. Each `add_` method qualifies only the names that still clash."""

    def __init__(self, records: Sequence[Record], place: Place) -> None:
        self._records = records
        self._place = place
        self._qualifiers: dict[str, list[str]] = {record.id: [] for record in records}

    def of_system(self, record: Record) -> str:
        return qualified(system_name(record), self._qualifiers[record.id])

    def of_run(self, record: Record) -> str:
        seed_ending = record.name.removeprefix(system_name(record))
        return self.of_system(record) + seed_ending

    def add_settings(self, public: bool) -> None:
        for clashing in self._clashes(self.of_system):
            # On a public board, a given name is all that its owner chose to say of a system.
            if public and any(record.name_is_given for record in clashing):
                continue
            with_settings = [record for record in clashing if record.settings]
            if self._are_several_systems(with_settings):
                differing = differing_settings([record.settings for record in with_settings])
                for record, qualifiers in zip(with_settings, differing, strict=True):
                    self._qualifiers[record.id] += qualifiers

    def add_hashes(self) -> None:
        for clashing in self._clashes(self.of_system):
            if self._are_several_systems(clashing):
                for record in clashing:
                    self._qualifiers[record.id].append(hash_qualifier(record.system_key))

    def add_seeds(self) -> None:
        for clashing in self._clashes(lambda record: (self._place(record), self.of_run(record))):
            if len({record.seed for record in clashing}) > 1:
                for record in clashing:
                    self._qualifiers[record.id].append(_seed_qualifier(record))

    def add_ids(self) -> None:
        for clashing in self._clashes(lambda record: (self._place(record), self.of_run(record), record.seed)):
            for record in clashing:
                self._qualifiers[record.id].append(record.id)

    def _clashes(self, key: Callable[[Record], Hashable]) -> list[list[Record]]:
        """Each set of two or more runs that have the same key."""
        by_key = defaultdict(list)
        for record in self._records:
            by_key[key(record)].append(record)
        return [records for records in by_key.values() if len(records) > 1]

    def _are_several_systems(self, records: Sequence[Record]) -> bool:
        """A given name may stand for another system in each place, but a default name may not."""
        places = {self._place(record) for record in records}
        systems_in_places = {(self._place(record), record.system_key) for record in records}
        if len(systems_in_places) > len(places):
            return True
        return len({record.own_code for record in records if not record.name_is_given}) > 1


def answers_to(record: Record, name: str) -> bool:
    """Whether this is the run's name, with or without qualifiers that are true of it."""
    if name == record.name:
        return True
    match = _QUALIFIED_NAME.fullmatch(name)
    if not match or match["name"] + (match["seed"] or "") != record.name:
        return False
    true_qualifiers = {_setting_qualifier(key, record.settings) for key in record.settings}
    true_qualifiers |= {hash_qualifier(record.system_key), _seed_qualifier(record), record.id}
    return true_qualifiers.issuperset(match["qualifiers"].split(", "))
