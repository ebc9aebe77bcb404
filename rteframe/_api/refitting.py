"""A stored run's system and training data, rebuilt from its recipe and checked against it."""

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._data.side import Side
from rteframe._data.sources import Data
from rteframe._data.trial import load_training
from rteframe._parts import first_release
from rteframe._store.record import Record
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System


def _check_parts(pipeline: Pipeline, record: Record) -> None:
    stamps = (record.recipe or {}).get("stamps")
    if stamps is None:
        members = [member for part in pipeline.parts[:-1] for member in part.family()]
        for part in [*members, pipeline.decider]:
            if not first_release.is_in_signature(part, record.signature):
                raise InputError(f"a part of its system has changed since: {part}, or its resource. Run it again.")
    for part, then in zip(pipeline.members, stamps or (), strict=False):
        if changed := part.identity.changes(then):
            raise InputError(f"a part of its system has changed since: the {changed[0]} of {part}. Run it again.")


def rebuild(record: Record, context: Context) -> tuple[Pipeline, Side]:
    try:
        if (recipe := record.recipe) is None:
            raise InputError("it holds imported predictions.")
        if recipe["system"] is None or recipe["data"] is None:
            raise InputError("its parts or its training data were passed in from Python.")
        data = Data(**recipe["data"])
        factory = context.factory(recipe["seed"], data)
        try:
            pipeline = assemble(System(**recipe["system"], name=record.name), factory)
        except InputError as error:
            # A store may be someone else's, so a plugin file is never loaded on its word.
            raise InputError(f"{error} If the run had --plugin, give it again.") from error
        _check_parts(pipeline, record)
        train = load_training(data, factory)
        # Release 0.1.0 did not know where a list's documents end.
        if (train.identity if "stamps" in recipe else train.identity.partition("~")[0]) != recipe["data_hash"]:
            raise InputError(f"its training data, {data.train or data.name}, has changed since. Run it again.")
    except InputError as error:
        raise InputError(f"run {record.id} cannot be fitted again: {error}") from error
    return pipeline, train
