"""Blocks on a terminal, laid out by Rich. Users' text goes in as `Text`, so neither markup nor escapes are obeyed.

Rich would cut a number that does not fit. So it gets only as many columns at a time as it can show whole, and a word
that is longer than its line is folded here.
"""

import io
import re
from collections.abc import Iterator, Sequence

from rich import box
from rich.align import Align
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from rteframe._base.messages import printable
from rteframe._reports.blocks import Block, Cell, Marked, Sheet
from rteframe._reports.formats.splitting import GAP, NUMBER, measure_column, split_columns

_STYLES = {"plain": "", "matched": "bold green", "expanded": "underline cyan"}
_AS_SPACES = str.maketrans("\t\n\r", "   ")
_WORD = re.compile(r"^ *\S+|\S+", re.MULTILINE)
_NUMBER_OR_CHARACTER = re.compile(rf"{NUMBER.pattern}|.")


def plain_text(blocks: Sequence[Block]) -> str:
    """The blocks as a terminal of 80 columns would show them, without colour."""
    file = io.StringIO()
    console = Console(file=file, width=80, color_system=None, force_jupyter=False)
    for renderable in renderables(blocks, console):
        console.print(renderable)
    return "".join(line.rstrip() + "\n" for line in file.getvalue().splitlines())


def renderables(blocks: Sequence[Block], console: Console) -> Iterator[RenderableType]:
    for place, block in enumerate(blocks):
        if place > 0 and (isinstance(block, Sheet) or isinstance(blocks[place - 1], Sheet)):
            yield ""
        if isinstance(block, Sheet):
            yield from _sheet(block, console)
        elif isinstance(block, Marked):
            yield _Folded(_text(block, console))
        else:
            yield _Folded(Text(printable(block).replace("\r", "")))


class _Folded:
    """Text whose overlong words are folded between their numbers, and never inside one."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, self._text.cell_len)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        breaks = list(self._breaks(options.max_width))
        yield Text("\n", style=self._text.style).join(self._text.divide(breaks)) if breaks else self._text

    def _breaks(self, width: int) -> Iterator[int]:
        for word in _WORD.finditer(self._text.plain):
            if cell_len(word[0]) <= width:
                continue
            used = 0
            for piece in _NUMBER_OR_CHARACTER.finditer(self._text.plain, *word.span()):
                if used and used + cell_len(piece[0]) > width:
                    yield piece.start()
                    used = 0
                used += cell_len(piece[0])


def _sheet(sheet: Sheet, console: Console) -> Iterator[RenderableType]:
    header = [_text(title, console) for title in sheet.header]
    rows = [[_text(cell, console) for cell in row] for row in sheet.rows]
    columns = [
        measure_column(title.plain, [row[place].plain for row in rows], place in sheet.prose)
        for place, title in enumerate(header)
    ]
    tables = split_columns(sheet, columns, console.width, _least_width)
    parts: list[RenderableType]
    if tables is None:
        parts = [_down_the_page(header, row) for row in rows]
    else:
        parts = [_table(sheet, header, rows, columns, places) for places in tables]
    if sheet.title:
        yield _Folded(Text(_one_line(sheet.title), style="bold"))
    for number, part in enumerate(parts):
        if number > 0:
            yield ""
        yield part
    for note in sheet.notes:
        yield _Folded(Text(_one_line(note), style="dim"))


def _least_width(columns: list[Measurement]) -> int:
    """Rich narrows the columns that may be folded, all to one level. That level must suit the most demanding one."""
    level = max((column.minimum for column in columns if _may_fold(column)), default=0)
    total = GAP * (len(columns) - 1)
    for place, column in enumerate(columns):
        # Rich's level counts a column's padding. The first column has none, and so keeps one more character.
        narrowed = level + 1 if place == 0 else level
        total += min(column.maximum, narrowed) if _may_fold(column) else column.maximum
    return total


def _may_fold(column: Measurement) -> bool:
    return column.minimum < column.maximum


def _table(
    sheet: Sheet, header: list[Text], rows: list[list[Text]], columns: list[Measurement], places: list[int]
) -> Table:
    table = Table(
        box=box.HORIZONTALS, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False, show_header=any(sheet.header)
    )
    for place in places:
        is_prose = place in sheet.prose
        table.add_column(
            _cell(header[place], is_prose),
            justify="left" if is_prose else "right",
            overflow="fold",
            no_wrap=not _may_fold(columns[place]),
        )
    for number, row in enumerate(rows, 1):
        cells = [_cell(row[place], place in sheet.prose) for place in places]
        table.add_row(*cells, end_section=number == sheet.rule_above)
    return table


def _cell(text: Text, is_prose: bool) -> RenderableType:
    if not is_prose and text.plain.endswith(" "):
        # The column's own justification would drop the space that stands in for a mark, and so shift the digits.
        return Align.right(_Folded(Text(text.plain, justify="left")))
    return _Folded(text)


def _down_the_page(header: list[Text], row: list[Text]) -> RenderableType:
    """A row as a line for each cell, after its column's title."""
    lines = []
    for title, cell in zip(header, row, strict=True):
        if cell:
            lines.append(Text.assemble(title.plain.strip(), ": ", cell) if title else cell)
    return _Folded(Text("\n").join(lines))


def _text(cell: Cell, console: Console) -> Text:
    if isinstance(cell, Marked) and console.color_system and not console.no_color:
        return Text.assemble(*((_one_line(text), _STYLES[role]) for text, role in cell.pieces))
    return Text(_one_line(str(cell)))


def _one_line(text: str) -> str:
    return printable(text).translate(_AS_SPACES)
