"""Assembling the system of a stored run or a saved folder, and checking that its parts are what they were."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._parts.factory import Factory
from rteframe._parts.overrides import Overrides
from rteframe._parts.part import Part
from rteframe._systems.deciders import Stamps
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System

_RESOURCE = "model or resource"


def restore_pipeline(
    name: str, parts: Mapping[str, Any], stamps: Stamps, factory: Factory, overrides: Overrides
) -> Pipeline:
    """`parts` are the arguments of a `System`. They may be someone else's, so no plugin is loaded on their word."""
    try:
        pipeline = assemble(System(**parts, name=name), evolve(factory, overrides=overrides), stamps)
    except InputError as error:
        if not str(error).startswith("there is no"):
            raise
        raise InputError(
            f"{error} Install the plugin that it was made with. If that was a file, give it again with --plugin; "
            "in Python, with workspace=Workspace(plugins=[FILE])."
        ) from error
    overrides.check_all_used()
    return pipeline


def _changes(pipeline: Pipeline, stamps: Stamps) -> Iterator[tuple[Part, list[str]]]:
    """For each part, the facts in which it differs from its stamp."""
    overrides = pipeline.factory.overrides
    for part, stamp in zip(pipeline.members, stamps, strict=False):
        # A change to a normaliser or an inner scorer is found at that part itself.
        expected = {"normaliser", *(f"option {name}" for name in part.inner_scorers)}
        if overrides and overrides.addresses.get(part.name):
            expected |= {_RESOURCE, *(f"option {name}" for name in overrides.addresses[part.name])}
        yield part, [fact for fact in part.identity.changes(stamp) if fact not in expected]


def _refusal(part: Part, fact: str) -> InputError:
    message = f"a part of its system has changed since: the {fact} of {part}. Put that back, or fit the system again."
    if fact == _RESOURCE and "://" in part.identity.resource:
        message += f" If its service has moved, give the address as an option of --scorer {part.name}."
    elif fact.startswith("file of"):
        message += " If the part writes that file, as it would a log, mark the option as Untracked and fit it again."
    return InputError(message)


def _is_library(part: Part, fact: str) -> bool:
    """Whether the fact is the version of a stemmer, tagger or the like, and not a scorer's model."""
    return fact == _RESOURCE and part.entry.built_in and part.entry.kind != "scorer"


def check_refittable(pipeline: Pipeline, stamps: Stamps) -> None:
    """A run is fitted again only by the parts that made it, or by corrections of those or their libraries."""
    for part, facts in _changes(pipeline, stamps):
        for fact in facts:
            if fact == "version" and part.entry.built_in:
                warn(f"{part} has been corrected since that run, so it may decide some pairs otherwise.")
            elif _is_library(part, fact):
                warn(f"the {fact} of {part} has changed since that run, so it may decide otherwise.")
            else:
                raise _refusal(part, fact)


def check_versions(pipeline: Pipeline, stamps: Stamps) -> None:
    """A plugin's state loads only into the version that saved it. A built-in part takes every earlier one's."""
    for part, stamp in zip(pipeline.members, stamps, strict=False):
        saved, now = stamp.get("version"), part.entry.version
        if saved not in (None, now) and not part.entry.built_in:
            installed = f"version {now}" if now else "none"
            raise InputError(
                f"it was saved with version {saved} of {part}, which now has {installed}. "
                "Install that version, or fit the system again."
            )


def check_usable(pipeline: Pipeline, stamps: Stamps) -> None:
    """What a saved system learned does not fit another model or file.

    Most edits to a plugin and most upgrades of a stemmer change no result, so those only get a warning.
    """
    for part, facts in _changes(pipeline, stamps):
        for fact in facts:
            if fact not in ("code", "version") and not _is_library(part, fact):
                raise _refusal(part, fact)
            warn(f"the {fact} of {part} has changed since the system was saved, so it may decide otherwise.")
