"""The layout of a text, read as Markdown: its headings, lines of prose, list items, table rows and code."""

import functools
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any, NamedTuple

from rteframe_builtin.claims.list_numbers import CUT, with_plain_markers
from rteframe_builtin.claims.sentences import Span, has_word, trimmed

_LINE = r"[^\r\n]*(?:\r\n?|\n|\Z)"
# A line runs on where the next starts in lower case or with a number that ends the sentence, as wrapped prose does.
_RUNS_ON = r"[a-zß-öø-ÿα-ωа-я](?![^:\n]{0,30}: )|\d+[.)](?!\d)"
_SEPARATOR = rf"[^{CUT}]+"
_BOLD_LINE = r"(\*\*|__)[^*_.!?]+\1:?"
_CELL_BORDER = r"(?<!\\)\|"
_TICKS_AND_CROSSES = {**dict.fromkeys("✅✓✔☑", "yes"), **dict.fromkeys("❌✗✘✖", "no")}
_INLINE_MARKS = r"[*_`\[\\&<]"
# The parser drops what is nested more deeply than its limit, so the marks of such lines are not shown to it.
_DEEP_NESTING = r"(?m)^(?:[ \t]*(?:>|[-+*][ \t])){8,}|^[ \t]{24,}[-+*](?=[ \t])"


class Kind(Enum):
    PROSE = "prose"
    HEADING = "heading"
    TABLE_HEADER = "table header"
    TABLE_ROW = "table row"
    CODE = "code"


class Block(NamedTuple):
    kind: Kind
    span: Span
    # How many lists it lies in.
    depth: int = 0
    # For a table's row, each cell with the name of its column.
    cells: Sequence[tuple[str, str]] = ()
    # For a heading, 1 to 6. Any other line ranks below them all.
    level: int = 7


@functools.cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # Each of these rules would hide ordinary text, or take it for something else.
    misreading = ["code", "html_block", "html_inline", "lheading", "reference"]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(misreading)
    # Inline marks are parsed later, a sentence at a time.
    parser.core.ruler.disable(["inline", "text_join"])
    return parser


def without_marks(words: str) -> str:
    """The words on one line, without Markdown's marks for emphasis, code and links."""
    if re.search(_INLINE_MARKS, words):
        tokens: list[Any] = []
        parser = _parser()
        parser.inline.parse(re.sub(r"(?<=\d)\*(?=\d)", r"\\*", words), parser, {}, tokens)
        # Emphasis that spans several sentences leaves half of its marks in each.
        if tokens and tokens[0].type == "text":
            tokens[0].content = re.sub(r"^\*+(?![*.])", "", tokens[0].content)
        if tokens and tokens[-1].type == "text":
            tokens[-1].content = tokens[-1].content.rstrip("*")
        words = "".join(" " if token.type.endswith("break") else token.content for token in tokens)
    return " ".join(words.split())


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    cells = [without_marks(cell) for cell in re.split(_CELL_BORDER, inner)]
    # An emoji may end in a variation selector.
    return [_TICKS_AND_CROSSES.get(cell.rstrip("\ufe0f"), cell) for cell in cells]


class _Layout:
    """Finds the places in the text of what the parser reports by line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parsed = re.sub(_DEEP_NESTING, lambda marks: " " * len(marks[0]), with_plain_markers(text))
        self._parsed = self._parsed.replace("\0", " ")
        self._lines = [Span(*found.span()) for found in re.finditer(_LINE, self._parsed)]

    def blocks(self) -> Iterator[Block]:
        depth = 0
        header: list[str] = []
        tokens = _parser().parse(self._parsed)
        for place, token in enumerate(tokens):
            if token.tag == "li":
                depth += token.nesting
            elif token.type == "paragraph_open":
                yield from self._paragraph(tokens[place + 1], depth)
            elif token.type == "heading_open":
                span = self._place(tokens[place + 1].content, token.map[0])
                yield Block(Kind.HEADING, span, depth, level=len(token.markup))
            elif token.type == "fence":
                yield from self._code(token, depth)
            elif token.type == "tr_open":
                span = trimmed(self._text, *self._lines[token.map[0]])
                cells = _cells(span.of(self._text))
                if tokens[place - 1].type == "thead_open":
                    header = cells
                    # The table's own lines are its header, the rule below that, and any rows.
                    first_line, end_line = tokens[place - 2].map
                    has_rows = end_line - first_line > 2
                    yield Block(Kind.TABLE_HEADER if has_rows else Kind.PROSE, span, depth)
                else:
                    names = header + [""] * (len(cells) - len(header))
                    yield Block(Kind.TABLE_ROW, span, depth, list(zip(names, cells, strict=False)))

    def _place(self, words: str, line_number: int) -> Span:
        """Where the words stand in their line, after its markers."""
        line = self._lines[line_number]
        start = self._parsed.rfind(words.strip(" \t"), *line)
        if start < 0:
            return trimmed(self._text, *line)
        return trimmed(self._text, start, start + len(words.strip(" \t")))

    def _paragraph(self, token: Any, depth: int) -> Iterator[Block]:
        """A block for each line that does not run on, and for each item of a list that is written on one line."""
        lines: list[Span] = []
        for number, words in enumerate(token.content.split("\n"), token.map[0]):
            line = self._place(words, number)
            if lines and re.compile(_RUNS_ON).match(self._text, *line):
                lines[-1] = Span(lines[-1].start, line.end)
            else:
                lines.append(line)
        for line in lines:
            for found in re.compile(_SEPARATOR).finditer(self._parsed, *line):
                span = trimmed(self._text, *found.span())
                kind = Kind.HEADING if re.fullmatch(_BOLD_LINE, span.of(self._text)) and not depth else Kind.PROSE
                yield Block(kind, span, depth if found.start() == line.start else max(depth, 1))

    def _code(self, token: Any, depth: int) -> Iterator[Block]:
        first = token.map[0]
        # More than a language's name after the opening marks is text, and must not be lost.
        if len(token.info.split()) > 1:
            yield Block(Kind.PROSE, self._place(token.info, first), depth)
        lines = self._lines[first + 1 : first + 1 + len(token.content.removesuffix("\n").split("\n"))]
        if token.content and lines:
            yield Block(Kind.CODE, trimmed(self._text, lines[0].start, lines[-1].end), depth)


def read_blocks(text: str) -> list[Block]:
    """The blocks that have a word, in order."""
    return [block for block in _Layout(text).blocks() if has_word(block.span.of(text))]
