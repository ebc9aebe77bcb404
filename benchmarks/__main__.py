"""Time each of our paths beside its peer, in turns, and print a Markdown table of medians."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.cases import CASES, LONG, Commands


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    result: Any


def measure(command: list[str], one_core: bool) -> Measurement:
    wrapper = [sys.executable, "-m", "benchmarks.measure", "one" if one_core else "all"]
    seconds, megabytes, output = json.loads(subprocess.check_output([*wrapper, *command]))
    said = json.loads(output) if output.startswith("{") else {}
    if "metrics" in said:
        return Measurement(seconds, megabytes, said["metrics"]["accuracy" if said["task"] == "pairs" else "f1"])
    return Measurement(said.get("seconds", seconds), megabytes, said.get("result"))


def agreement(ours: Any, peer: Any) -> str:
    if ours is None or peer is None:
        return ""
    if isinstance(ours, list):
        return f"{sum(a == b for a, b in zip(ours, peer, strict=True))} of {len(ours)} same"
    return "same" if ours == peer else f"{ours:.4f}, {peer:.4f}"


def row(commands: Commands, rounds: int, patience: float) -> list[str]:
    contestants = [command for command in (commands.ours, commands.peer) if command]
    taken: list[list[Measurement]] = []
    started = time.perf_counter()
    while len(taken) < rounds and (not taken or time.perf_counter() - started < patience):
        taken.append([measure(command, commands.one_core) for command in contestants])
    ours, *peer = (
        Measurement(median(m.seconds for m in each), max(m.megabytes for m in each), each[0].result)
        for each in zip(*taken, strict=True)
    )
    cells = [commands.size, str(len(taken)), f"{ours.seconds:.2f}", f"{ours.megabytes:,.0f}"]
    for other in peer:
        ratio = f"{other.seconds / ours.seconds:.2f}"
        return [*cells, f"{other.seconds:.2f}", f"{other.megabytes:,.0f}", ratio, agreement(ours.result, other.result)]
    return [*cells, "", "", "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of: {', '.join(CASES)}; all by default")
    parser.add_argument("--scale", type=int, action="append", help="times the usual size; 1 and 10 by default")
    parser.add_argument("--rounds", type=int, default=7, help="the most rounds of a case")
    parser.add_argument("--patience", type=float, default=60, help="seconds after which a case starts no new round")
    parser.add_argument("--quick", action="store_true", help="leave out the larger sizes that take minutes")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - CASES.keys():
        parser.error(f"there is no case {min(unknown)}")
    if "RTEFRAME_SAMPLES" not in os.environ:
        parser.error("set RTEFRAME_SAMPLES to a folder that holds contractnli/dev.json and contractnli/test.json")
    # An installed program has its bytecode, and so does each peer's library.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| case | size | rounds | ours, s | MB | peer, s | MB | peer / ours | results |")
    print("| --- | --- | --: | --: | --: | --: | --: | --: | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RTEFRAME_STORE"] = str(Path(folder, "store"))
        # WordNet's index is built once, and the runs after that are the ones measured.
        measure([sys.executable, "-m", "rteframe", "run", "--scorer", "wordnet"], one_core=False)
        failed = []
        for name, scale in product(arguments.cases or CASES, arguments.scale or (1, 10)):
            if arguments.quick and scale > 1 and name in LONG:
                continue
            try:
                if commands := CASES[name](Path(folder), scale):
                    print(f"| {' | '.join([name, *row(commands, arguments.rounds, arguments.patience)])} |", flush=True)
            except subprocess.CalledProcessError:
                failed.append(f"{name} at scale {scale}")
    sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
