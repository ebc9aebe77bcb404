"""Blocks on a terminal. Users' text goes in as `Text`, so neither markup nor escapes are obeyed."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rteframe._base.messages import printable
from rteframe._reports.blocks import Block, Cell, Marked, Sheet
from rteframe._reports.formats.column_widths import Need, Widths, arrange
from rteframe._reports.formats.wrapping import breakable

_STYLES = {"plain": "", "matched": "bold green", "expanded": "underline cyan"}


def _one_line(text: str) -> str:
    return printable(text).translate({9: " ", 10: " ", 13: " "})


def _text(cell: Cell, console: Console) -> Text:
    if isinstance(cell, Marked) and console.color_system and not console.no_color:
        return Text.assemble(*((_one_line(text), _STYLES[role]) for text, role in cell.pieces))
    return Text(_one_line(str(cell)))


def _header(title: Text, width: int, prose: bool, console: Console) -> Text:
    if title.cell_len <= width:
        return _cell(title, width, prose)
    lines = breakable(title, width).wrap(console, width)
    for line in lines:
        line.rstrip()
    return Text("\n").join(_cell(line, width, prose) for line in lines)


def _cell(text: Text, width: int, prose: bool) -> Text:
    # Rich's own right-justification drops the space that stands in for a mark, and so shifts the digits.
    return breakable(text, width) if prose else Text(" " * (width - text.cell_len)) + text


def _table(sheet: Sheet, header: list[Text], rows: list[list[Text]], widths: Widths, console: Console) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, padding=0, show_header=any(sheet.header))
    for place, width in widths.items():
        title = _header(header[place], width, place in sheet.prose, console)
        table.add_column(_spaced(title, place), width=width + bool(place), overflow="fold")
    for number, row in enumerate(rows, 1):
        cells = (_spaced(_cell(row[place], width, place in sheet.prose), place) for place, width in widths.items())
        table.add_row(*cells, end_section=number == sheet.rule_above)
    return table


def _spaced(text: Text, place: int) -> RenderableType:
    # Rich's versions disagree on whether a table's own padding counts towards a column's width.
    return Padding(text, (0, 0, 0, 1)) if place else text


def _stacked(header: list[Text], row: list[Text], width: int) -> Text:
    lines = (
        Text.assemble(title.plain.strip(), ": ", cell) if title else cell
        for title, cell in zip(header, row, strict=True)
        if cell
    )
    return breakable(Text("\n").join(lines), width)


def _sheet(sheet: Sheet, console: Console) -> Iterator[RenderableType]:
    header, *rows = ([_text(cell, console) for cell in row] for row in [sheet.header, *sheet.rows])
    needs = [
        Need.of(title.plain, [row[place].plain for row in rows], place in sheet.prose)
        for place, title in enumerate(header)
    ]
    parts: list[RenderableType]
    if tables := arrange(needs, sheet.naming, console.width, sheet.joined):
        parts = [_table(sheet, header, rows, widths, console) for widths in tables]
    else:
        parts = [_stacked(header, row, console.width) for row in rows]
    if sheet.title:
        yield breakable(Text(_one_line(sheet.title), style="bold"), console.width)
    for place, part in enumerate(parts):
        yield from ["", part] if place else [part]
    yield from (breakable(Text(_one_line(note), style="dim"), console.width) for note in sheet.notes)


def renderables(blocks: Sequence[Block], console: Console) -> Iterator[RenderableType]:
    after_sheet = False
    for place, block in enumerate(blocks):
        if place and (after_sheet or isinstance(block, Sheet)):
            yield ""
        after_sheet = isinstance(block, Sheet)
        if isinstance(block, Sheet):
            yield from _sheet(block, console)
        else:
            text = Text(printable(block).replace("\r", "")) if isinstance(block, str) else _text(block, console)
            yield breakable(text, console.width)
