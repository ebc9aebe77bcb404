"""Run a command and print its seconds, its peak memory and its output: `all|one COMMAND`.

A child's peak memory starts from its parent's, so this small process stands between.
"""

import json
import os
import resource
import subprocess
import sys
import time


def main(cores: str, *command: str) -> None:
    if cores == "one" and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    started = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if finished.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{finished.stderr}")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, peak / 1e6, finished.stdout]))


if __name__ == "__main__":
    main(*sys.argv[1:])
