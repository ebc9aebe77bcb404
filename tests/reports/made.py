"""Runs whose answers a test sets by hand."""

import statistics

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


def mean_and_deviation(runs):
    """Those of the runs' accuracies, as a table prints them."""
    accuracies = [run.metrics["accuracy"] for run in runs]
    return f"{statistics.mean(accuracies):.3f}", f"{statistics.stdev(accuracies):.3f}".removeprefix("0")


def named(pairs):
    """A dataset with the name that any other made here has too."""
    dataset = rteframe.Dataset.from_pairs(pairs)
    dataset.name = "train.csv"
    return dataset
