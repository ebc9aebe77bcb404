"""Open a leaderboard's page in Chromium, and then its first system's errors: `FILE`."""

import json
import shutil
import sys
import time
from pathlib import Path


def main(file: str) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        tab = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
        started = time.perf_counter()
        tab.goto(Path(file).absolute().as_uri())
        tab.evaluate("document.querySelector('[data-view=errors]').open = true")
        tab.wait_for_function("() => document.querySelector('.pairs li')?.offsetHeight")
        print(json.dumps({"seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
