"""What a table of runs is called."""

from rteframe._store.record import Record


def table_title(record: Record, with_seed: bool = True) -> str:
    """The name of the run's test data, with its classes, units and folds where they are not the usual ones."""
    title = record.test.name
    if record.classes == 3:
        title += ", three-way"
    if record.unit:
        title += f", in units of {record.unit}"
    if record.cv == "group":
        title += ", leaving one group out"
    elif record.cv:
        title += f", in {record.cv} folds"
        if with_seed and record.seed != 0:
            title += f" of seed {record.seed}"
    return title
