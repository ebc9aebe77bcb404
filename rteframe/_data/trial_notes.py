"""The notes that say how a trial's data was used. They are stored with every run on it."""

from rteframe._base.messages import counted
from rteframe._data.options import Folds
from rteframe._data.side import Side
from rteframe._data.splits import folds_join_clusters, folds_join_spellings


def trial_notes(train: Side | None, test: Side, cv: Folds | None) -> list[str]:
    """Each note once. Under cross-validation, `train` and `test` are one side."""
    sides = [test] if train is None else [train, test]
    notes = [note for side in sides for note in side.notes]
    for side in sides:
        if side.unlabelled:
            unlabelled = counted(side.unlabelled, "unlabelled pair")
            notes.append(f"{side.name} has {unlabelled}, neither trained on nor scored.")
    notes += _cluster_notes(train, test, cv)
    return list(dict.fromkeys(notes))


def _cluster_notes(train: Side | None, test: Side, cv: Folds | None) -> list[str]:
    notes = []
    if folds_join_spellings(test, cv):
        notes.append("Texts that differ only in case, spacing or Unicode form were kept in one fold.")
    if test.units is not None:
        units = counted(int(test.units.max()) + 1, "unit")
        notes.append(f"Column {test.unit_column!r} of {test.name} gives {units}.")
    if folds_join_clusters(test, cv):
        shared = _what_relates_pairs(test)
        if cv == "group":
            notes.append(f"Pairs that share {shared} with the group left out were not trained on.")
        else:
            notes.append(f"Pairs that share {shared} were kept in one fold.")
    if test.clusters.ignores_hypotheses:
        notes.append(f"Shared hypotheses would join most of {test.name}, so folds and intervals keep to shared texts.")
    elif train is not None and train.clusters.ignores_hypotheses:
        notes.append(f"Shared hypotheses would join most of {train.name}, so any folds of it keep to shared texts.")
    return notes


def _what_relates_pairs(side: Side) -> str:
    if side.clusters.ignores_hypotheses or side.task == "search":
        return "a text" if side.units is None else "a unit or a text"
    return "a text or a hypothesis" if side.units is None else "a unit, a text or a hypothesis"
