"""Time a page in Chromium: `errors|answers|search FILE`."""

import json
import shutil
import sys
import time
from pathlib import Path
from typing import Any

# The seconds from a change in the search box until the frame that shows its result has been drawn.
_KEYSTROKE = """async (words) => {
  const started = performance.now();
  const field = document.querySelector("[name=search]");
  field.value = words;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return (performance.now() - started) / 1000;
}"""
# Its first letters match every answer. The whole matches none, so every document is read to its end.
_TYPED = "ba be zzz"


def errors(tab: Any, address: str) -> float:
    """Open a leaderboard's page, and then its first system's errors."""
    started = time.perf_counter()
    tab.goto(address)
    tab.evaluate("document.querySelector('[data-view=errors]').open = true")
    tab.wait_for_function("() => document.querySelector('.pairs li')?.offsetHeight")
    return time.perf_counter() - started


def answers(tab: Any, address: str) -> float:
    """Open an audit's page, until its first answer shows."""
    started = time.perf_counter()
    tab.goto(address)
    tab.wait_for_function("() => document.querySelector('.claim[role]')?.offsetHeight")
    return time.perf_counter() - started


def search(tab: Any, address: str) -> float:
    """The slowest keystroke of a search through an audit's answers and their documents."""
    answers(tab, address)
    tab.get_by_label("in documents too").check()
    return max(float(tab.evaluate(_KEYSTROKE, _TYPED[: length + 1])) for length in range(len(_TYPED)))


def main(job: str, file: str) -> None:
    from playwright.sync_api import sync_playwright

    timed = {"errors": errors, "answers": answers, "search": search}[job]
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        tab = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
        print(json.dumps({"seconds": timed(tab, Path(file).absolute().as_uri())}))


if __name__ == "__main__":
    main(*sys.argv[1:])
