"""Following a page of the docs as a reader would."""

import re
from typing import NamedTuple

from tests.support import write

_FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks(page):
    return [Block(*found) for found in _FENCE.findall(page.read_text(encoding="utf-8"))]


def follow(page_blocks, shell, python):
    """Save each block that has a title, and run the `sh` and `python` ones. `console` blocks are only shown.

    An `output` block must be what the block before it printed. `shell` and `python` return what they print.
    """
    printed = ""
    for block in page_blocks:
        if block.file:
            write(block.file, block.text)
        elif block.language == "sh":
            printed = "".join(shell(line) for line in block.text.replace("\\\n", " ").splitlines())
        elif block.language == "python":
            printed = python(block.text)
        elif block.language == "output":
            assert_shows(printed, block.text)


def assert_shows(printed, shown):
    """A line of three dots stands for lines that the page leaves out."""
    rest = _comparable(printed)
    for piece in map(_comparable, re.split(r"^\.\.\.$", shown, flags=re.MULTILINE)):
        assert piece in rest, f"The page shows\n{shown}\nbut the output is\n{printed}"
        rest = rest[rest.index(piece) + len(piece) :]


def _comparable(output):
    """Without the times and the layout, which differ from run to run."""
    return " ".join(re.sub(r"─+|\b[\d.]+s\b", "", output).split())
