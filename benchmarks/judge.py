"""An `rteframe run` of the judge, against a server that takes 100 ms a request: `CONCURRENCY FILE`."""

import json
import subprocess
import sys
import tempfile
import time
import zlib

from benchmarks.loopback import Request, Response, completion, serving

_SECONDS = 0.1


def main(concurrency: str, test: str) -> None:
    """Prints the seconds from the first request to the end of the process, and so leaves out only its start."""
    asked: list[float] = []

    def slowly(request: Request) -> Response:
        asked.append(time.perf_counter())
        time.sleep(_SECONDS)
        yes = (zlib.crc32(request.prompt.encode()) % 99 + 1) / 100
        return completion("yes" if yes > 0.5 else "no", {"yes": yes, "no": 1 - yes})

    # A new store each time, so that every answer is asked for and written to the cache.
    with serving(slowly) as url, tempfile.TemporaryDirectory() as store:
        system = [f"--scorer=llm:model=any,base_url={url},concurrency={concurrency}", "--decider=threshold:value=0.5"]
        options = ["--test", test, "--store", store, "--format", "json"]
        run = json.loads(subprocess.check_output([sys.executable, "-m", "rteframe", "run", *system, *options]))
        print(json.dumps({"seconds": time.perf_counter() - asked[0], "result": run["metrics"]["average_precision"]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
