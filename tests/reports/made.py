"""Runs whose answers a test sets by hand."""

import rteframe
from rteframe import Data


def rows(count, texts=None, **columns):
    """Alternately entailed and not. Each column is a function of the row's number."""
    return [
        {"id": f"p{n}", "text": f"Text {n % (texts or count)}.", "hypothesis": f"Claim {n}.", "label": n % 2 == 0}
        | {name: cell(n) for name, cell in columns.items()}
        for n in range(count)
    ]


def imported(name, test, wrong=(), **more):
    """A run that is right but for the pairs with these numbers."""
    said = [{"id": row["id"], "predicted": row["label"] != (int(row["id"][1:]) in wrong)} for row in test]
    return rteframe.import_run(said, name, Data(test=test), **more)


def line(report, start):
    return next(each for each in str(report).splitlines() if each.strip().startswith(start))
