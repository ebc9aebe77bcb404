"""Blocks as Markdown and as LaTeX with booktabs."""

import re
from collections.abc import Callable, Iterator, Sequence

from rteframe._base.messages import printable
from rteframe._reports.blocks import Block, Cell, Sheet
from rteframe._reports.formats import latex as latex_blocks

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~$]|^[#+](?=\s)")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _flat(cell: Cell) -> str:
    return " ".join(printable(str(cell)).split())


def _markdown_text(cell: Cell) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _flat(cell)).translate(_MARKDOWN_ENTITIES)


def _markdown_sheet(sheet: Sheet) -> Iterator[str]:
    if sheet.title:
        yield from (f"**{_markdown_text(sheet.title)}**", "")
    rule = ["---" if place in sheet.prose else "--:" for place in range(len(sheet.header))]
    header, *rows = (list(map(_markdown_text, row)) for row in [sheet.header, *sheet.rows])
    yield from (f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    if sheet.notes:
        yield from ("", _markdown_text(" ".join(sheet.notes)))


def _document(blocks: Sequence[Block], sheet: Callable[[Sheet], Iterator[str]], text: Callable[[Cell], str]) -> str:
    return "\n\n".join("\n".join(sheet(b)) if isinstance(b, Sheet) else text(b) for b in blocks) + "\n"


def markdown(blocks: Sequence[Block]) -> str:
    return _document(blocks, _markdown_sheet, _markdown_text)


def latex(blocks: Sequence[Block]) -> str:
    return _document(blocks, latex_blocks.table, latex_blocks.text)
