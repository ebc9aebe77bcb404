"""How long `grounded` takes on RAGTruth's test answers, with no cache and the model loaded: `JOB ARGUMENT...`."""

import json
import sys
import time
from typing import Any

import numpy as np

import rteframe
from benchmarks import answer_data

_TASKS = {"text": ("qa", "summary"), "data": ("data2txt",)}


def _evenly_spaced(kind: str, count: int) -> list[tuple[Any, str]]:
    answers = answer_data.ragtruth("test", *_TASKS[kind])
    chosen = [answers[place * len(answers) // count] for place in range(count)]
    return [(answer.documents, answer.answer) for answer in chosen]


def _warm(preset: str) -> rteframe.Fitted:
    checker = rteframe.fit(rteframe.System(preset=preset), workspace=rteframe.Workspace(cache=False))
    checker.check("The ferry left at noon.", "The ferry left.")
    return checker


def log(kind: str, count: str) -> dict[str, Any]:
    """One `predict` of many answers. Release 0.2.0 runs this too."""
    pairs, checker = _evenly_spaced(kind, int(count)), _warm("grounded")
    started = time.perf_counter()
    checker.predict(pairs)
    return {"seconds": time.perf_counter() - started}


def one_check(count: str) -> dict[str, Any]:
    """The seconds of a `check` of one answer. `grounded-lexical` does all the same work but the model's."""
    figures = {}
    for preset in ("grounded", "grounded-lexical"):
        checker, seconds = _warm(preset), []
        for pair in _evenly_spaced("text", int(count)):
            started = time.perf_counter()
            checker.check(*pair)
            seconds.append(time.perf_counter() - started)
        figures[preset] = {"median": np.median(seconds), "95th percentile": np.percentile(seconds, 95)}
    return figures


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
