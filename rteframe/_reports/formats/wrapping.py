"""Where a line of text may be broken: never inside a number."""

import re

from rich.cells import cell_len
from rich.text import Text

# A number or an interval, with its sign, exponent and unit; or a run of letters and digits, such as a hash.
_FIGURE = re.compile(r"[-+]?[A-Za-z\d.]{0,16}\d(?:e\+|[A-Za-z\d%]|[-.,–]+(?=\d))*")
_UNBREAKABLE = re.compile(rf"{_FIGURE.pattern}|.")
# A word with a digit is taken for an id, unless it is a spec or a URL.
_ID = re.compile(r"(?<!\S)(?=\S*\d)(?!\S*(?:[=+]|://))[!-~]{1,64}(?!\S)")
_WORD = re.compile(r"^ *\S+|\S+", re.MULTILINE)


def widest_figure(text: str) -> int:
    """The width of the text's widest number or id."""
    return max(map(cell_len, [*_FIGURE.findall(text), *_ID.findall(text)]), default=0)


def breakable(text: Text, width: int) -> Text:
    """The text with line ends inside its overlong words, which Rich would otherwise cut anywhere."""
    breaks = []
    for word in _WORD.finditer(text.plain):
        if cell_len(word[0]) > width:
            used = 0
            for piece in _UNBREAKABLE.finditer(text.plain, *word.span()):
                if used and used + cell_len(piece[0]) > width:
                    breaks.append(piece.start())
                    used = 0
                used += cell_len(piece[0])
    return Text("\n", style=text.style).join(text.divide(breaks)) if breaks else text
