"""Blocks as LaTeX that needs only booktabs, and fits the width of an article's text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from attrs import evolve
from rich.measure import Measurement

from rteframe._reports.blocks import Aside, Block, Cell, NumberCell, Sheet, on_one_line
from rteframe._reports.formats.splitting import GAP, measure_column, split_columns

# The width, in characters, of each column that one tabular shows, by the column's place in the sheet.
_Widths: TypeAlias = dict[int, int]


class _TypeSize(NamedTuple):
    command: str
    # The points on either side of a cell.
    padding: float
    # The characters that fill a line.
    line: int


_SMALL = _TypeSize("small", 4, 74)
_FOOTNOTE = _TypeSize("footnotesize", 3, 86)
_SCRIPT = _TypeSize("scriptsize", 2.5, 94)

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a row's \\, either of these would be taken as its argument.
        "[": "{[}",
        "*": "{*}",
        "–": "--",
        "†": r"\dag{}",
        "·": r"\textperiodcentered{}",
        "…": r"\ldots{}",
        "−": "$-$",
        "±": r"$\pm$",
        "×": r"$\times$",
    }
)
_MINUS = re.compile(r"(?<![^\s–])-(?=[\d.])")
_PIECE = re.compile(r".+?(?:[-/+_ ]+|$)")
_AFTER_A_JOINT = re.compile(r"(?<=[/+,:=])(?=[^\s\d])")
_BETWEEN_HYPHENS = re.compile("(?<=-)(?=-)")
_BARE_DECIMAL_POINT = re.compile(r"(?<![^\s–+-])\.(?=\d)")
_MARKS = {"*": "$^{*}$", " ": r"\phantom{$^{*}$}", "": ""}


def document(blocks: Sequence[Block], name: str | None = None) -> str:
    """Tables are labelled by `name`, such as that of their file, or else by their titles."""
    paragraphs = []
    title = ""
    labels: Counter[str] = Counter()
    for block in _with_paragraphs_in_caption(blocks):
        if not isinstance(block, Sheet):
            paragraphs.append(_comment(block) if isinstance(block, Aside) else _text(block))
        elif not block.is_aside:
            sheet = evolve(block, title=f"{title}, continued") if title and not block.title else block
            title = block.title or title
            label = _label(name or "") or _label(title.partition(" (")[0]) or "table"
            labels[label] += 1
            if labels[label] > 1:
                label += f":{labels[label]}"
            paragraphs.append("\n".join(_table(_for_paper(sheet), label)))
    return "\n\n".join(paragraphs) + "\n"


def _with_paragraphs_in_caption(blocks: Sequence[Block]) -> list[Block]:
    """What follows a table of runs is about that table, and must float with it."""
    if not (blocks and isinstance(blocks[0], Sheet) and blocks[0].runs):
        return list(blocks)
    paragraphs = [block for block in blocks if isinstance(block, str)]
    first = evolve(blocks[0], notes=[*blocks[0].notes, *paragraphs])
    return [first, *(block for block in blocks[1:] if not isinstance(block, str))]


def _label(words: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", words.lower()))


def _comment(text: str) -> str:
    return f"% {on_one_line(text)}"


def _for_paper(sheet: Sheet) -> Sheet:
    """The sheet without the columns that are asides, and with a zero before every decimal point."""
    kept = [place for place in range(len(sheet.header)) if place not in sheet.aside_columns]
    return evolve(
        sheet,
        header=[sheet.header[place] for place in kept],
        rows=[[row[at] if at in sheet.prose else _with_zeros(row[at]) for at in kept] for row in sheet.rows],
        prose=[kept.index(place) for place in sheet.prose if place in kept],
        joined=[kept.index(place) for place in sheet.joined if place in kept],
    )


def _with_zeros(cell: Cell) -> Cell:
    if isinstance(cell, NumberCell):
        return evolve(cell, spread=_BARE_DECIMAL_POINT.sub("0.", cell.spread))
    return _BARE_DECIMAL_POINT.sub("0.", str(cell))


def _table(sheet: Sheet, label: str) -> Iterator[str]:
    size, tabulars = _layout(sheet)
    yield r"\begin{table}"
    for run_id, name in sheet.runs.items():
        yield _comment(f"rteframe run {run_id}: {name}")
    yield from (_comment(note) for note in sheet.notes if isinstance(note, Aside))
    yield rf"\centering\{size.command}\setlength{{\tabcolsep}}{{{size.padding}pt}}"
    sentences = [f"{sheet.title}."] if sheet.title else []
    if any(isinstance(cell, NumberCell) and cell.best for row in sheet.rows for cell in row):
        # The usual bold is wider, which would shift the decimal point.
        yield r"\renewcommand{\bfdefault}{b}"
        sentences.append("The best is in bold.")
    for number, widths in enumerate(tabulars):
        if number > 0:
            yield r"\par\medskip"
        yield from _tabular(sheet, widths)
    caption = " ".join([*sentences, *(note for note in sheet.notes if not isinstance(note, Aside))])
    yield rf"\caption{{{_number(_with_zeros(caption))}}}"
    yield rf"\label{{tab:{label}}}"
    yield r"\end{table}"


def _layout(sheet: Sheet) -> tuple[_TypeSize, list[_Widths]]:
    """The largest type in which the table fits, if possible with every name on one line; or else several tabulars."""
    folded = []
    unfolded = []
    for place, title in enumerate(sheet.header):
        cells = [on_one_line(row[place]) for row in sheet.rows]
        column = measure_column(on_one_line(title), cells, place in sheet.prose)
        folded.append(column)
        unfolded.append(column.with_minimum(max(map(len, cells), default=0)))
    for columns, size in [(unfolded, _SMALL), (unfolded, _FOOTNOTE), (folded, _FOOTNOTE), (folded, _SCRIPT)]:
        tabulars = _tabulars(sheet, columns, size)
        if len(tabulars) == 1:
            return size, tabulars
    too_wide = {place: column.maximum for place, column in enumerate(folded)}
    return _FOOTNOTE, _tabulars(sheet, folded, _FOOTNOTE) or [too_wide]


def _tabulars(sheet: Sheet, columns: list[Measurement], size: _TypeSize) -> list[_Widths]:
    # Letters are wider than digits, on average, so each column is allowed half a character more.
    room = size.line - len(columns) // 2
    return [_share(room, columns, places) for places in split_columns(sheet, columns, room, _least_width) or []]


def _least_width(columns: list[Measurement]) -> int:
    return sum(column.minimum for column in columns) + GAP * (len(columns) - 1)


def _share(room: int, columns: list[Measurement], places: list[int]) -> _Widths:
    """Each column gets its least width, and what is left goes to the narrowest of those that would be folded."""
    widths = {place: columns[place].minimum for place in places}
    for _ in range(room - _least_width([columns[place] for place in places])):
        folded = [place for place in places if widths[place] < columns[place].maximum]
        if folded:
            widths[min(folded, key=widths.__getitem__)] += 1
    return widths


def _tabular(sheet: Sheet, widths: _Widths) -> Iterator[str]:
    sides = {place: "l" if place in sheet.prose else "r" for place in widths}
    yield rf"\begin{{tabular}}{{@{{}}{''.join(sides.values())}@{{}}}}"
    yield r"\toprule"
    yield " & ".join(_heading(sheet.header[place], width, sides[place]) for place, width in widths.items()) + r" \\"
    yield r"\midrule"
    for number, row in enumerate(sheet.rows):
        if number > 0 and number == sheet.rule_above:
            yield r"\midrule"
        yield " & ".join(_cell(row[place], width, place in sheet.prose) for place, width in widths.items()) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _heading(title: str, width: int, side: str) -> str:
    if len(on_one_line(title)) <= width:
        return _text(title)
    lines = [""]
    for piece in _PIECE.findall(on_one_line(title)):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    stacked = r" \\ ".join(map(_text, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _cell(cell: Cell, width: int, is_prose: bool) -> str:
    if not is_prose:
        return _figure(cell) if isinstance(cell, NumberCell) else _number(cell)
    if len(on_one_line(cell)) <= width:
        return _text(cell)
    breakable = r"\allowbreak{}".join(map(_text, _AFTER_A_JOINT.split(on_one_line(cell))))
    return rf"\parbox[t]{{{width / 2:g}em}}{{\raggedright {breakable}\strut}}"


def _figure(figure: NumberCell) -> str:
    value = _number(figure.value)
    if figure.best:
        value = rf"\textbf{{{value}}}"
    spread = rf"\,$\pm$\,{figure.spread}" if figure.spread else ""
    if figure.spread_is_blank:
        spread = rf"\phantom{{{spread}}}"
    return value + _MARKS[figure.mark] + spread


def _number(cell: Cell) -> str:
    number = on_one_line(cell)
    return "--" if number == "-" else _text(_MINUS.sub("−", number))


def _text(cell: Cell) -> str:
    # Two hyphens, as an option has, would be set as a dash.
    pieces = _BETWEEN_HYPHENS.split(on_one_line(cell))
    return "{}".join(piece.translate(_SPECIAL) for piece in pieces)
