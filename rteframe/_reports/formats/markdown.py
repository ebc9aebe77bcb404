"""Blocks as Markdown."""

import re
from collections.abc import Iterator, Sequence

from rteframe._reports.blocks import Block, Cell, Sheet, on_one_line

_SPECIAL = re.compile(r"[\\`*_\[\]|~$]|^[#+](?=\s)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def document(blocks: Sequence[Block]) -> str:
    paragraphs = ["\n".join(_table(block)) if isinstance(block, Sheet) else _text(block) for block in blocks]
    return "\n\n".join(paragraphs) + "\n"


def _table(sheet: Sheet) -> Iterator[str]:
    if sheet.title:
        yield f"**{_text(sheet.title)}**"
        yield ""
    yield _row([_text(title) for title in sheet.header])
    yield _row(["---" if place in sheet.prose else "--:" for place in range(len(sheet.header))])
    for row in sheet.rows:
        yield _row([_text(cell) for cell in row])
    if sheet.notes:
        yield ""
        yield _text(" ".join(sheet.notes))


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _text(cell: Cell) -> str:
    return _SPECIAL.sub(r"\\\g<0>", on_one_line(cell)).translate(_ENTITIES)
