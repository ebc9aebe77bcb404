"""Which runs are of one system, and names that tell apart the systems that share a name.

A stored name is never changed. Where several systems have it, each is shown with qualifiers, as in
`dice/LogisticRegression (C=0.1)`, and that longer name finds the run too.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from rteframe._base.hashing import digest
from rteframe._store.record import Record

SEED = re.compile(r"\bseed=(\d+)")
_HASH = re.compile(r"(?:#|fitted=)[0-9a-f]+")
_PASSED_IN = re.compile(r"(?:^|\|)(?:scorer|decider|retriever)=([\w-]+)(?::[^|#]*)?(?<!=)#")
_QUALIFIED = re.compile(r"(?P<name>.*) \((?P<qualifiers>[^()]*)\)(?P<seed>/seed=\d+)?")
_MOST_SETTINGS = 3
_HASH_LENGTH = 6


def seed_of(record: Record) -> int:
    return int([0, *SEED.findall(record.signature)][-1])


def system_name(record: Record) -> str:
    """The name, less the seed that a default name ends in."""
    return record.name.removesuffix(f"/seed={seed_of(record)}")


def _parts(record: Record) -> str:
    """The system's share of the signature, without seeds. Imported predictions have none."""
    described = record.signature.rpartition("|protocol=")[0]
    return "" if described.startswith("imported=") else SEED.sub("", described)


def system_of(record: Record) -> tuple[str, str]:
    """The same for all of a system's seeds. Imported predictions are known by their name alone."""
    return system_name(record), _parts(record)


def _release(record: Record) -> str:
    return record.signature.rpartition("|rteframe=")[2]


def own_code(record: Record) -> tuple[str, ...]:
    """The hashes of the user's code and files. An upgrade of rteframe leaves them as they are."""
    built_in = re.escape(f"@{_release(record)}#")
    return tuple(_HASH.findall(re.sub(built_in, "", _parts(record))))


def name_is_given(record: Record) -> bool:
    if record.name_is_given is not None:
        return record.name_is_given
    # Earlier releases did not record it. Their default names hold the name of each part that was passed in.
    return set(_PASSED_IN.findall(_parts(record))).isdisjoint(re.split("[/+:]", record.name))


def replaces(newer: Record, older: Record) -> bool:
    """Whether a run takes the place of an older run of another system with the same name."""
    if name_is_given(newer) and name_is_given(older):
        return True
    return _release(newer) != _release(older) and own_code(newer) == own_code(older)


def stands_for(record: Record, other: Record) -> bool:
    """Whether a run, perhaps of another table or seed, counts as a run of the other's system."""
    if system_name(record) != system_name(other):
        return False
    return name_is_given(record) or name_is_given(other) or own_code(record) == own_code(other)


def short_hash(parts: str) -> str:
    return "#" + digest(SEED.sub("", parts))[:_HASH_LENGTH]


def _written(key: str, settings: Mapping[str, str]) -> str:
    """A setting as `C=0.1`, or with its part's name if another part has a setting of that name."""
    option = key.rpartition(".")[2]
    is_shared = any(other != key and other.rpartition(".")[2] == option for other in settings)
    return f"{key if is_shared else option}={settings[key]}"


def differing_settings(systems: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """For each system, the values of a few settings that all have and that tell the most of them apart."""

    def distinct(keys: Sequence[str]) -> int:
        return len({tuple(settings[key] for key in keys) for settings in systems})

    chosen: list[str] = []
    for key in systems[0]:
        all_have_it = all(key in settings for settings in systems)
        if all_have_it and len(chosen) < _MOST_SETTINGS and distinct([*chosen, key]) > distinct(chosen):
            chosen.append(key)
    return [[_written(key, settings) for key in chosen] for settings in systems]


def qualified(name: str, qualifiers: Sequence[str]) -> str:
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def _are_several_systems(records: Sequence[Record], place: Callable[[Record], Hashable]) -> bool:
    """A given name may stand for another system in each place, but a default name may not."""
    in_places = {(place(record), _parts(record)) for record in records}
    if len(in_places) > len(set(map(place, records))):
        return True
    return len({own_code(record) for record in records if not name_is_given(record)}) > 1


def _alike(records: Sequence[Record], key: Callable[[Record], Hashable]) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return [group for group in groups.values() if len(group) > 1]


def distinct_names(
    records: Sequence[Record], place: Callable[[Record], Hashable], merge_seeds: bool = True, public: bool = False
) -> dict[str, str]:
    """The name to show for each run's id. Runs in different places, such as tables, are told apart by those.

    Names get qualifiers until they differ: settings, then the system's hash, then the seed, then the run's id.
    """
    qualifiers: dict[str, list[str]] = {record.id: [] for record in records}

    def label(record: Record) -> str:
        return qualified(system_name(record), qualifiers[record.id])

    def name(record: Record) -> str:
        return label(record) + record.name.removeprefix(system_name(record))

    for group in _alike(records, label):
        # On a public board, a given name is all that its owner chose to say of a system.
        is_private = public and any(map(name_is_given, group))
        known = [record for record in group if record.settings]
        if _are_several_systems(known, place) and not is_private:
            for record, settings in zip(known, differing_settings([each.settings for each in known]), strict=True):
                qualifiers[record.id] += settings
    for group in _alike(records, label):
        if _are_several_systems(group, place):
            for record in group:
                qualifiers[record.id].append(short_hash(_parts(record)))
    for group in _alike(records, lambda record: (place(record), name(record))):
        if not merge_seeds and len(set(map(seed_of, group))) > 1:
            for record in group:
                qualifiers[record.id].append(f"seed={seed_of(record)}")
    for group in _alike(records, lambda record: (place(record), name(record), seed_of(record))):
        for record in group:
            qualifiers[record.id].append(record.id)
    return {record.id: name(record) for record in records}


def answers_to(record: Record, name: str) -> bool:
    """Whether this is the run's name, with or without qualifiers that are true of it."""
    if name == record.name:
        return True
    found = _QUALIFIED.fullmatch(name)
    if not found or found["name"] + (found["seed"] or "") != record.name:
        return False
    facts = {_written(key, record.settings) for key in record.settings}
    facts |= {short_hash(_parts(record)), f"seed={seed_of(record)}", record.id}
    return facts.issuperset(found["qualifiers"].split(", "))
