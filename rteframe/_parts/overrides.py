"""The options that a user gives to the parts of a stored run or a saved system.

Those may be someone else's. So an address in one is used only if the user gives it too, as their data and key go there.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attrs import define, field

from rteframe._base.errors import InputError
from rteframe._parts.entry import Entry
from rteframe._parts.spec import ParsedSpec, Written, parse_spec


def is_address(value: Written) -> bool:
    return any("://" in item for item in value)


def _parsed(specs: Iterable[str]) -> list[ParsedSpec]:
    return [parse_spec(spec) for spec in specs]


@define
class Overrides:
    """The specs that the user gave, and a note of which parts took them."""

    specs: list[ParsedSpec] = field(converter=_parsed)
    # Whether no part will be allowed to ask a service, so that its address does no harm.
    offline: bool = False
    # For the name of each part that was given an address, the options that hold one.
    addresses: dict[str, set[str]] = field(factory=dict, init=False)
    _used: set[int] = field(factory=set, init=False)

    def for_part(self, entry: Entry, stored: Mapping[str, Written]) -> dict[str, Written]:
        """The user's options for one part. Any that would change its results must equal the stored one."""
        given: dict[str, Written] = {}
        for place, spec in enumerate(self.specs):
            if spec.name != entry.name:
                continue
            changed = [name for name, value in spec.options.items() if stored.get(name) != value]
            tracked = [name for name in changed if name not in entry.untracked]
            if all(is_address(spec.options[name]) for name in tracked):
                given |= spec.options
                self._used.add(place)
        self.addresses.setdefault(entry.name, set()).update(name for name in given if is_address(given[name]))
        return given

    def check_all_used(self) -> None:
        for place, spec in enumerate(self.specs):
            if place not in self._used:
                raise InputError(
                    f"it has no part {spec.name} with the options given. Beside --fitted or --run, --scorer can only "
                    "give one of the system's own parts an address or untracked options, as in llm:concurrency=2."
                )
