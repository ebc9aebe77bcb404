"""Blocks as LaTeX that needs only booktabs, and fits the width of an article's text."""

import re
from collections.abc import Iterator

from rteframe._base.messages import printable
from rteframe._reports.blocks import Cell, Figure, Sheet
from rteframe._reports.columns import Need, Widths, arrange

# In \small type, whose digits are half an em wide, so many characters fill a line.
_LINE = 72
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
_PIECE = re.compile(r".+?(?:[/+ ]+|$)")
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


def table(sheet: Sheet) -> Iterator[str]:
    """Columns that do not fit continue in a tabular below."""
    needs = [
        Need.of(_flat(title), [_flat(row[place]) for row in sheet.rows], place in sheet.prose)
        for place, title in enumerate(sheet.header)
    ]
    # Letters are wider than digits, on average.
    line = _LINE - len(needs) // 2
    whole = {place: need.whole for place, need in enumerate(needs)}
    yield from (r"\begin{table}", r"\centering\small\setlength{\tabcolsep}{4pt}")
    notes = list(sheet.notes)
    if any(isinstance(cell, Figure) and cell.best for row in sheet.rows for cell in row):
        # The usual bold is wider, which would shift the decimal point.
        yield r"\renewcommand{\bfdefault}{b}"
        notes.insert(0, "The best is in bold.")
    for place, widths in enumerate(arrange(needs, sheet.naming, line, sheet.joined) or [whole]):
        yield from [r"\par\medskip"] * bool(place)
        yield from _tabular(sheet, widths)
    caption = " ".join([f"{sheet.title}." if sheet.title else "", *notes])
    yield from (rf"\caption{{{text(caption)}}}", r"\end{table}")
