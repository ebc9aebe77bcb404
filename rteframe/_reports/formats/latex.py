"""Blocks as LaTeX that needs only booktabs, and fits the width of an article's text."""

import re
from collections.abc import Iterator

from rteframe._base.messages import printable
from rteframe._reports.blocks import Cell, Figure, Sheet
from rteframe._reports.formats.column_widths import Need, Widths, arrange

# Sizes of type, each with the points on either side of a cell, and the characters that then fill a line.
_SIZES = [("small", 4, 74), ("footnotesize", 3, 86), ("scriptsize", 2.5, 94)]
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
        "±": r"$\pm$",
        "×": r"$\times$",
    }
)
_MINUS = re.compile(r"(?<![^\s–])-(?=[\d.])")
_PIECE = re.compile(r".+?(?:[-/+_ ]+|$)")
_AFTER_A_JOINT = re.compile(r"(?<=[/+,:=])(?=[^\s\d])")


def _flat(cell: Cell) -> str:
    return " ".join(printable(str(cell)).split())


def text(cell: Cell) -> str:
    # Two hyphens, as an option has, would be set as a dash.
    return re.sub("-(?=-)", "-\0", _flat(cell)).translate(_SPECIAL).replace("\0", "{}")


def _number(cell: Cell) -> str:
    return "--" if _flat(cell) == "-" else "$-$".join(map(text, _MINUS.split(_flat(cell))))


def _figure(figure: Figure) -> str:
    value = rf"\textbf{{{_number(figure.value)}}}" if figure.best else _number(figure.value)
    mark = {"*": "$^{*}$", " ": r"\phantom{$^{*}$}", "": ""}[figure.mark]
    spread = rf"\,$\pm$\,{figure.spread}" if figure.spread else ""
    return value + mark + (rf"\phantom{{{spread}}}" if figure.spread_is_blank else spread)


def _cell(cell: Cell, width: int, prose: bool) -> str:
    if not prose:
        return _figure(cell) if isinstance(cell, Figure) else _number(cell)
    if len(_flat(cell)) <= width:
        return text(cell)
    breakable = r"\allowbreak{}".join(map(text, _AFTER_A_JOINT.split(_flat(cell))))
    return rf"\parbox[t]{{{width / 2:g}em}}{{\raggedright {breakable}\strut}}"


def _heading(title: str, width: int, side: str) -> str:
    if len(_flat(title)) <= width:
        return text(title)
    wrapped = [""]
    for piece in _PIECE.findall(_flat(title)):
        if wrapped[-1] and len((wrapped[-1] + piece).rstrip()) > width:
            wrapped.append("")
        wrapped[-1] += piece
    lines = r" \\ ".join(map(text, wrapped))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"


def _tabular(sheet: Sheet, widths: Widths) -> Iterator[str]:
    sides = {place: "l" if place in sheet.prose else "r" for place in widths}
    yield from (rf"\begin{{tabular}}{{@{{}}{''.join(sides.values())}@{{}}}}", r"\toprule")
    yield " & ".join(_heading(sheet.header[place], width, sides[place]) for place, width in widths.items()) + r" \\"
    yield r"\midrule"
    for number, row in enumerate(sheet.rows):
        if number and number == sheet.rule_above:
            yield r"\midrule"
        yield " & ".join(_cell(row[place], width, place in sheet.prose) for place, width in widths.items()) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}")


def _layout(sheet: Sheet) -> tuple[str, list[Widths]]:
    """The largest type in which the table fits, if possible with every name on one line; or else several tabulars."""
    cells = [[_flat(row[place]) for row in sheet.rows] for place in range(len(sheet.header))]
    needs = [Need.of(_flat(title), cells[place], place in sheet.prose) for place, title in enumerate(sheet.header)]
    unwrapped = [need.with_room(max(map(len, own), default=0)) for need, own in zip(needs, cells, strict=True)]
    layouts = [
        # Letters are wider than digits, on average, so each column is allowed half a character more.
        (
            rf"\{size}\setlength{{\tabcolsep}}{{{gap}pt}}",
            arrange(each, sheet.naming, line - len(needs) // 2, sheet.joined),
        )
        for each, sizes in ((unwrapped, _SIZES[:2]), (needs, _SIZES[1:]))
        for size, gap, line in sizes
    ]
    style, tabulars = next((each for each in layouts if len(each[1] or ()) == 1), layouts[2])
    return style, tabulars or [{place: need.whole for place, need in enumerate(needs)}]


def table(sheet: Sheet) -> Iterator[str]:
    style, tabulars = _layout(sheet)
    yield from (r"\begin{table}", rf"\centering{style}")
    notes = list(sheet.notes)
    if any(isinstance(cell, Figure) and cell.best for row in sheet.rows for cell in row):
        # The usual bold is wider, which would shift the decimal point.
        yield r"\renewcommand{\bfdefault}{b}"
        notes.insert(0, "The best is in bold.")
    for place, widths in enumerate(tabulars):
        yield from [r"\par\medskip"] * bool(place)
        yield from _tabular(sheet, widths)
    caption = " ".join([f"{sheet.title}." if sheet.title else "", *notes])
    yield from (rf"\caption{{{text(caption)}}}", r"\end{table}")
