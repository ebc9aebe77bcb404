"""Deciding one pair at a time: `check FOLDER CALLS`, `refit CALLS`, or for its memory `novel FOLDER CALLS`."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import rteframe
from benchmarks import generated


def _time(decide: Callable[[str, str], Any], calls: int) -> None:
    """On distinct pairs of RTE-3's test side, in a process that has decided one already."""
    first, *rest = (pair[:2] for pair in rteframe.read("rte3"))
    decide(*first)
    started = time.perf_counter()
    decisions = [bool(decide(*pair)) for pair in rest[:: len(rest) // calls][:calls]]
    print(json.dumps({"seconds": time.perf_counter() - started, "result": decisions}))


def check(folder: str, calls: str) -> None:
    _time(rteframe.load(folder).check, int(calls))


def refit(calls: str) -> None:
    system = rteframe.System(preset="lexical")
    _time(lambda *pair: next(iter(rteframe.predict([pair], system, "rte3")))["predicted"], int(calls))


def novel(folder: str, calls: str) -> None:
    checker = rteframe.load(folder)
    for pair in generated.novel_pairs(int(calls)):
        checker.check(*pair)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
