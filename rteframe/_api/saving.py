"""From a fitted system to what its folder holds, and back."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from rteframe._api.restoring import check_usable, check_versions, restore_pipeline
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._base.messages import collecting_warnings
from rteframe._data.options import Data
from rteframe._data.overlap import SideHashes
from rteframe._data.side_summary import SideSummary
from rteframe._parts.overrides import Overrides
from rteframe._parts.part import Part
from rteframe._store.saved import check_destination, current_states, read_saved, write_saved
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.origin import Origin
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.scorer_fitting import with_inner_scorers
from rteframe._systems.scoring import FittedScorer
from rteframe._systems.state import every_scorer, restore, saveable
from rteframe._systems.state_codec import State
from rteframe._version import __version__

# An array's name starts with its owner: the place of a state, or this.
_HASHES = "hashes"


def _check_named(pipeline: Pipeline) -> None:
    """Every part must have a spec, even one that no scorer uses."""
    system, factory = pipeline.system, pipeline.factory
    parts = [*pipeline.members, *(factory.part("expander", expander) for expander in system.expanders)]
    if system.normaliser is not None:
        parts.append(factory.view(system.normaliser).part)
    for part in parts:
        saveable(part, None)


def check_possible(pipeline: Pipeline, folder: Path) -> None:
    """What can be known before any work."""
    check_destination(folder)
    _check_named(pipeline)


def _owned(owner: object, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{owner}.{name}": array for name, array in arrays.items()}


def _arrays_of(owner: object, arrays: Mapping[str, Any]) -> dict[str, Any]:
    prefix = f"{owner}."
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _origin_as_json(origin: Origin) -> dict[str, Any]:
    if origin.train is None:
        return {}
    return {"task": origin.task, "train": origin.train.to_json(), "reader": origin.reader}


def _origin_from_json(saved: Mapping[str, Any], hashes: Mapping[str, Any]) -> Origin:
    if not saved:
        return Origin()
    return Origin(
        task=saved["task"],
        train=SideSummary(**saved["train"]),
        reader=saved["reader"],
        hashes=SideHashes(**hashes) if hashes else None,
    )


def save(fitted: FittedSystem, folder: Path) -> None:
    pipeline, factory, origin = fitted.pipeline, fitted.pipeline.factory, fitted.origin
    _check_named(pipeline)
    scorers = list(every_scorer(fitted.scorers))
    states = [*(saveable(scorer.part, scorer.state) for scorer in scorers), saveable(pipeline.decider, fitted.state)]
    system = {
        "rteframe": __version__,
        "name": pipeline.name,
        "parts": pipeline.recipe(),
        "settings": {
            "seed": factory.seed,
            "language": factory.language,
            "classes": factory.classes,
            "metric": factory.metric,
        },
        "stamps": [member.identity.stamp for member in pipeline.members],
        "origin": _origin_as_json(origin),
        "state_hash": fitted.state_hash,
        "learned": [scorer.training_key for scorer in scorers],
        "states": [state.value for state in states],
    }
    arrays = _owned(_HASHES, origin.hashes._asdict()) if origin.hashes else {}
    for place, state in enumerate(states):
        arrays |= _owned(place, state.arrays)
    write_saved(folder, system, arrays)


def _restored_scorer(part: Part, saved: Iterator[tuple[str | None, State]]) -> FittedScorer:
    """`saved` gives each scorer's turn before those of the scorers that it holds."""
    training_key, state = next(saved)
    inner_scorers = {name: _restored_scorer(inner, saved) for name, inner in part.inner_scorers.items()}
    scorer = with_inner_scorers(part, inner_scorers, training_key)
    restore(part, scorer.instance, state)
    return evolve(scorer, state=state)


def _restored_system(
    saved: Mapping[str, Any], arrays: Mapping[str, Any], context: Context, overrides: Overrides
) -> FittedSystem:
    settings, stamps = saved["settings"], saved["stamps"]
    data = Data(language=settings["language"], classes=settings["classes"])
    factory = context.factory(settings["seed"], data, metric=settings["metric"])
    pipeline = restore_pipeline(saved["name"], saved["parts"], stamps, factory, overrides)
    check_versions(pipeline, stamps)

    states = [State(value, _arrays_of(place, arrays)) for place, value in enumerate(saved["states"])]
    *scorer_states, decider_state = current_states(saved, states, pipeline)
    waiting = zip(saved["learned"], scorer_states, strict=True)
    scorers = tuple([_restored_scorer(part, waiting) for part in pipeline.scorers])
    decider = pipeline.decider.create()
    restore(pipeline.decider, decider, decider_state)
    # After the states, as one may pin a model's revision.
    check_usable(pipeline, stamps)

    origin = _origin_from_json(saved["origin"], _arrays_of(_HASHES, arrays))
    return FittedSystem(pipeline, scorers, decider, decider_state, evolve(origin, state_hash=saved["state_hash"]))


def load(folder: Path, context: Context, overrides: Overrides) -> FittedSystem:
    note_inputs(folder)
    saved, arrays = read_saved(folder)
    try:
        with collecting_warnings() as warnings:
            fitted = _restored_system(saved, arrays, context, overrides)
    except InputError as error:
        raise InputError(f"the saved system {folder} cannot be loaded: {error}") from error
    except (LookupError, TypeError, ValueError, StopIteration) as error:
        raise InputError(f"the saved system {folder} does not fit its parts as they are now ({error!r}).") from error
    return evolve(fitted, origin=evolve(fitted.origin, folder=folder.absolute(), warnings=warnings))
