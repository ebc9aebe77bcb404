"""Logs for tests of `audit`, in which each answer's score and truth are set by hand."""

import json

import numpy as np

import rteframe
from tests.support import write


def written_score(text, hypothesis):
    """The number that an answer starts with. It fails on an answer that has none."""
    return float(hypothesis.raw.split()[0])


CHECKER = rteframe.System(written_score, "threshold:value=0.5")


def answer(number, score, **columns):
    return {
        "id": f"a{number}",
        "question": f"Question {number}?",
        "contexts": [f"Document {number}."],
        "answer": f"{score} says answer {number}.",
    } | columns


def log_of(flagged, passed, failing=0):
    """Flagged answers, worst first; then passed ones, also worst first; then those that cannot be scored."""
    scores = [*np.linspace(0, 0.4, flagged).round(5), *np.linspace(0.6, 1, passed).round(5), *["none"] * failing]
    return [answer(number, score) for number, score in enumerate(scores)]


def labels_on(rows, unsupported):
    """A label for each row. So many of them are "unsupported"."""
    return {row["id"]: "unsupported" if place < unsupported else "supported" for place, row in enumerate(rows)}


def save(name, rows):
    return write(name, "".join(f"{json.dumps(row)}\n" for row in rows))


def audit(log, system=CHECKER, **options):
    return rteframe.audit(log, system, **options)


def figures(log, system=CHECKER, **options):
    return audit(log, system, **options).to_json()["logs"][-1]


def page_sample(log, system=CHECKER):
    """The rows that the page would download, in its sample's order, without their labels."""
    from rteframe._analysis.audit.sample import draw_sample, fingerprints

    decisions = audit(log, system)._outcome.logs[0].decisions
    prints = fingerprints(decisions.side)
    return [{"id": log[at]["id"], "fingerprint": prints[at]} for at in draw_sample(decisions).tolist()]
