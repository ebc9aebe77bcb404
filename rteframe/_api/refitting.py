"""A stored run's system and training data, rebuilt from its recipe and checked against it."""

from pathlib import Path

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.side import Side
from rteframe._data.sources import Data
from rteframe._data.trial import load_training
from rteframe._parts import first_release
from rteframe._store.record import Record
from rteframe._systems.fitting import FittedSystem
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System


def _check_parts(pipeline: Pipeline, record: Record) -> None:
    if (stamps := (record.recipe or {}).get("stamps")) is None:
        members = [*(member for part in pipeline.parts[:-1] for member in part.family()), pipeline.decider]
        changes = [(part, first_release.changes(part, record.signature)) for part in members]
    else:
        changes = [(part, part.identity.changes(then)) for part, then in zip(pipeline.members, stamps, strict=False)]
    for part, changed in changes:
        # What a normaliser or an inner scorer changes is found at that part itself.
        changed = [fact for fact in changed if fact not in ("normaliser", *(f"option {name}" for name in part.held))]
        if changed == ["version"] and part.entry.built_in:
            warn(f"{part} has been corrected since run {record.id}, so it may decide some pairs otherwise.")
        elif changed:
            raise InputError(f"a part of its system has changed since: the {changed[0]} of {part}. Run it again.")


def saved_system(record: Record, context: Context) -> FittedSystem | None:
    """The system of a run that tested a saved one."""
    if not (saved := (record.recipe or {}).get("saved")):
        return None
    from rteframe._api.saving import load

    if not saved["folder"] or (fitted := load(Path(saved["folder"]), context)).state_hash != saved["hash"]:
        raise InputError(f"run {record.id} tested a fitted system that is no longer where it was. Use --fitted.")
    return fitted


def rebuild(record: Record, context: Context) -> tuple[Pipeline, Side | None]:
    """There is no training side where the system has nothing to learn."""
    try:
        if (recipe := record.recipe) is None:
            raise InputError("it holds imported predictions.")
        if recipe["system"] is None or recipe["data"] is None:
            raise InputError("its parts or its training data were passed in from Python.")
        data = Data(**recipe["data"])
        factory = context.factory(recipe["seed"], data, metric=recipe.get("metric"))
        try:
            pipeline = assemble(System(**recipe["system"], name=record.name), factory)
        except InputError as error:
            # A store may be someone else's, so a plugin file is never loaded on its word.
            raise InputError(f"{error} If the run had --plugin, give it again.") from error
        _check_parts(pipeline, record)
        if not pipeline.learns:
            return pipeline, None
        train = load_training(data, factory)
        # Release 0.1.0 did not know where a list's documents end.
        if (train.identity if "stamps" in recipe else train.identity.partition("~")[0]) != recipe["data_hash"]:
            raise InputError(f"its training data, {data.train or data.name}, has changed since. Run it again.")
    except InputError as error:
        raise InputError(f"run {record.id} cannot be fitted again: {error}") from error
    return pipeline, train
