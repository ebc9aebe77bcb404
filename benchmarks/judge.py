"""A whole `rteframe run` of the judge, against a server that takes 100 ms a request: `CONCURRENCY FILE`."""

import subprocess
import sys
import tempfile
import time
import zlib

from benchmarks.loopback import Request, Response, completion, serving

_SECONDS = 0.1


def _slowly(request: Request) -> Response:
    time.sleep(_SECONDS)
    yes = (zlib.crc32(request.prompt.encode()) % 99 + 1) / 100
    return completion("yes" if yes > 0.5 else "no", {"yes": yes, "no": 1 - yes})


def main(concurrency: str, test: str) -> None:
    # A new store each time, so that every answer is asked for and written to the cache.
    with serving(_slowly) as url, tempfile.TemporaryDirectory() as store:
        system = [f"--scorer=llm:model=any,base_url={url},concurrency={concurrency}", "--decider=threshold:value=0.5"]
        options = ["--test", test, "--store", store, "--format", "json"]
        subprocess.run([sys.executable, "-m", "rteframe", "run", *system, *options], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
