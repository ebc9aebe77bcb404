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
    """Save each block that has a title, and run the `sh` and `python` ones. `console` blocks are only shown."""
    for block in page_blocks:
        if block.file:
            write(block.file, block.text)
        elif block.language == "sh":
            for line in block.text.replace("\\\n", " ").splitlines():
                shell(line)
        elif block.language == "python":
            python(block.text)
