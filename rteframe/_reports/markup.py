"""Blocks as Markdown and as LaTeX with booktabs."""

import re
from collections.abc import Callable, Iterator, Sequence

from rteframe._base.messages import printable
from rteframe._reports.blocks import Block, Cell, Sheet

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~$]|^[#+](?=\s)")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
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
    }
)


def _flat(cell: Cell) -> str:
    return " ".join(printable(str(cell)).split())


def _markdown_text(cell: Cell) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _flat(cell)).translate(_MARKDOWN_ENTITIES)


def _latex_text(cell: Cell) -> str:
    return _flat(cell).translate(_LATEX)


def _markdown_sheet(sheet: Sheet) -> Iterator[str]:
    if sheet.title:
        yield from (f"**{_markdown_text(sheet.title)}**", "")
    rule = ["---" if place in sheet.prose else "--:" for place in range(len(sheet.header))]
    header, *rows = (list(map(_markdown_text, row)) for row in [sheet.header, *sheet.rows])
    yield from (f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    if sheet.notes:
        yield from ("", _markdown_text(" ".join(sheet.notes)))


def _latex_sheet(sheet: Sheet) -> Iterator[str]:
    def row(cells: Sequence[Cell]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    alignment = "".join("l" if place in sheet.prose else "r" for place in range(len(sheet.header)))
    yield from (r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule")
    yield from (row(sheet.header), r"\midrule")
    for place, cells in enumerate(sheet.rows):
        if place == sheet.rule_above:
            yield r"\midrule"
        yield row(cells)
    caption = " ".join([f"{sheet.title}." if sheet.title else "", *sheet.notes])
    yield from (r"\bottomrule", r"\end{tabular}", rf"\caption{{{_latex_text(caption)}}}", r"\end{table}")


def _document(blocks: Sequence[Block], sheet: Callable[[Sheet], Iterator[str]], text: Callable[[Cell], str]) -> str:
    return "\n\n".join("\n".join(sheet(b)) if isinstance(b, Sheet) else text(b) for b in blocks) + "\n"


def markdown(blocks: Sequence[Block]) -> str:
    return _document(blocks, _markdown_sheet, _markdown_text)


def latex(blocks: Sequence[Block]) -> str:
    return _document(blocks, _latex_sheet, _latex_text)
