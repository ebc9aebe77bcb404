"""From a fitted system to what its folder holds, and back."""

from pathlib import Path

from attrs import evolve

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.sources import Data
from rteframe._parts.part import Part
from rteframe._store.saved import check_destination, read_saved, write_saved
from rteframe._systems.fitting import FittedSystem
from rteframe._systems.learning import assembled
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.scoring import FittedScorer
from rteframe._systems.state import State, every_scorer, restore, saveable
from rteframe._systems.system import System
from rteframe._version import __version__


def check_named(pipeline: Pipeline) -> None:
    """What can be known before any work: every part must have a spec."""
    system, factory = pipeline.system, pipeline.factory
    unused = [factory.part("expander", expander) for expander in system.expanders]
    unused += [] if system.normaliser is None else [factory.view(system.normaliser).part]
    for part in [*pipeline.members, *unused]:
        saveable(part, None)


def check_possible(pipeline: Pipeline | None, folder: Path) -> None:
    check_destination(folder)
    if pipeline:
        check_named(pipeline)


def save(fitted: FittedSystem, folder: Path) -> None:
    pipeline, factory = fitted.pipeline, fitted.pipeline.factory
    check_named(pipeline)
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
        "origin": {key: value for key, value in fitted.origin.items() if key != "folder"},
        "learned": [scorer.learned for scorer in scorers],
        "states": [state.value for state in states],
    }
    arrays = {f"{place}.{name}": array for place, state in enumerate(states) for name, array in state.arrays.items()}
    write_saved(folder, system, arrays)


def _check_stamps(pipeline: Pipeline, stamps: list[dict[str, str]], facts: bool) -> None:
    for part, then in zip(pipeline.members, stamps, strict=False):
        saved, now = then.get("version"), part.identity.version
        # A built-in part loads the state of every earlier version.
        if saved not in (None, now) and not part.entry.built_in:
            raise InputError(
                f"it was saved with version {saved} of {part}, which now has {f'version {now}' if now else 'none'}. "
                "Install that version, or fit the system again."
            )
        if facts and (changed := [fact for fact in part.identity.changes(then) if fact != "normaliser"]):
            warn(f"the {changed[0]} of {part} has changed since the system was saved, so it may decide otherwise.")


def load(folder: Path, context: Context) -> FittedSystem:
    saved, arrays = read_saved(folder)
    try:
        settings = saved["settings"]
        data = Data(language=settings["language"], classes=settings["classes"])
        factory = context.factory(settings["seed"], data, metric=settings["metric"])
        try:
            pipeline = assemble(System(**saved["parts"], name=saved["name"]), factory)
        except InputError as error:
            # A folder may be someone else's, so a plugin file is never loaded on its word.
            raise InputError(
                f"{error} Install the plugin that it was made with, or give its file with --plugin; "
                "in Python, with workspace=Workspace(plugins=[FILE])."
            ) from error
        _check_stamps(pipeline, saved["stamps"], facts=False)
        states = (
            State(
                value, {name.partition(".")[2]: held for name, held in arrays.items() if name.startswith(f"{place}.")}
            )
            for place, value in enumerate(saved["states"])
        )
        waiting = zip(saved["learned"], states, strict=False)

        def scorer(part: Part) -> FittedScorer:
            learned, state = next(waiting)
            made = assembled(part, {name: scorer(inner) for name, inner in part.held.items()}, learned)
            restore(part, made.instance, state)
            return evolve(made, state=state)

        scorers = tuple(map(scorer, pipeline.scorers))
        restore(pipeline.decider, decider := pipeline.decider.create(), state := next(states))
        # After the states, as one may pin a model's revision.
        _check_stamps(pipeline, saved["stamps"], facts=True)
    except InputError as error:
        raise InputError(f"the saved system {folder} cannot be loaded: {error}") from error
    except (LookupError, TypeError, ValueError, StopIteration) as error:
        raise InputError(f"the saved system {folder} does not fit its parts as they are now ({error!r}).") from error
    factory.inputs.add(folder.absolute())
    return FittedSystem(pipeline, scorers, decider, state, saved["origin"] | {"folder": str(folder.absolute())})
