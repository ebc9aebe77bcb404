"""What a table of runs is called."""

from rteframe._store.record import Record


def table_title(record: Record, with_seed: bool = True) -> str:
    """The name of the run's test data, with its classes, units and folds where they are not the usual ones."""
    name: str = record.test["name"]
    if record.classes == 3:
        name += ", three-way"
    if record.unit:
        name += f", in units of {record.unit}"
    folds, _, seed = record.protocol.removeprefix("cv:").partition(",seed=")
    if folds.isdigit():
        return f"{name}, in {folds} folds" + (f" of seed {seed}" if with_seed and seed != "0" else "")
    return f"{name}, leaving one group out" if folds == "group" else name
