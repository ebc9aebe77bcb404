"""Blocks on a terminal. Users' text goes in as `Text`, so neither markup nor escapes are obeyed."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from rteframe._base.messages import printable
from rteframe._reports.blocks import Block, Cell, Marked, Sheet

_STYLES = {"plain": "", "matched": "bold green", "expanded": "underline cyan"}


def _one_line(text: str) -> str:
    return printable(text).translate({9: " ", 10: " ", 13: " "})


def _text(cell: Cell, console: Console) -> Text:
    if isinstance(cell, Marked) and console.color_system and not console.no_color:
        return Text.assemble(*((_one_line(text), _STYLES[role]) for text, role in cell.pieces))
    return Text(_one_line(str(cell)))


def _table(sheet: Sheet, console: Console) -> Table:
    table = Table(
        box=box.HORIZONTALS, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1), show_header=any(sheet.header)
    )
    header, *rows = ([_text(cell, console) for cell in row] for row in [sheet.header, *sheet.rows])
    for place, title in enumerate(header):
        if place not in sheet.prose:
            # Rich's own right-justification drops the space that stands in for a mark, and so shifts the digits.
            column = [row[place] for row in [header, *rows]]
            width = max(cell.cell_len for cell in column)
            for cell in column:
                cell.pad_left(width - cell.cell_len)
        table.add_column(title, no_wrap=place not in sheet.prose, overflow="fold")
    for place, row in enumerate(rows):
        table.add_row(*row, end_section=place + 1 == sheet.rule_above)
    return table


def renderables(blocks: Sequence[Block], console: Console) -> Iterator[RenderableType]:
    after_sheet = False
    for place, block in enumerate(blocks):
        if place and (after_sheet or isinstance(block, Sheet)):
            yield ""
        after_sheet = isinstance(block, Sheet)
        if isinstance(block, Sheet):
            if block.title:
                yield Text(_one_line(block.title), style="bold")
            yield _table(block, console)
            yield from (Text(_one_line(note), style="dim") for note in block.notes)
        else:
            yield (Text(printable(block).replace("\r", "")) if isinstance(block, str) else _text(block, console))
