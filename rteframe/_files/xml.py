"""Reading XML with line numbers, and without entities: nothing is fetched or expanded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from attrs import define, field

from rteframe._base.errors import InputError
from rteframe._base.limits import NESTING
from rteframe._files.text import head, read_bytes, read_text

_PROLOGUE = re.compile(r"<\?.*?\?>|<!--.*?-->", re.DOTALL)
_FIRST_TAG = re.compile(r"<([A-Za-z_][\w.-]*)")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_BARE_BRACKET = re.compile(r"<(?![A-Za-z_/!?])")
_EXCERPT = 35


@define(eq=False)
class Element:
    """An XML element. Its `tag` and the names of its `attributes` are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    _content: list[Element | str] = field(factory=list, repr=False, kw_only=True)

    @property
    def text(self) -> str:
        """All the text inside the element, without the space around it."""
        return self._inner_text().strip()

    def _inner_text(self) -> str:
        return "".join([part if isinstance(part, str) else Element._inner_text(part) for part in self._content])

    def find_all(self, tag: str | None = None) -> Iterator[Element]:
        """The elements inside this one, at any depth, that have the tag; without one, all of them."""
        return iter(self._collect(tag, []))

    def _collect(self, tag: str | None, found: list[Element]) -> list[Element]:
        for part in self._content:
            if isinstance(part, Element):
                if tag is None or tag == part.tag:
                    found.append(part)
                Element._collect(part, tag, found)
        return found


def xml_root(path: Path) -> str | None:
    """The lower-case name of a file's root element, or None where the file is not XML."""
    start = head(path)
    tag = _FIRST_TAG.search(_PROLOGUE.sub("", start)) if start.startswith("<") else None
    return tag[1].lower() if tag else None


def read_xml(path: Path, encoding: str | None = None) -> Element:
    """A file's root element. `encoding` overrules the file's own declaration."""
    source = read_text(path, encoding) if encoding else read_bytes(path)
    # Blank lines before the declaration are harmless, though XML forbids them.
    body = source.lstrip()
    skipped = len(source[: len(source) - len(body) + 1].splitlines()) - 1
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # The content of each element that is open.
    stack: list[list[Element | str]] = [[]]

    def refuse(reason: str) -> InputError:
        return InputError(f"{path}, line {parser.CurrentLineNumber + skipped}: {reason}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > NESTING:
            raise refuse(f"elements are nested more than {NESTING} deep.")
        lowered = {name.lower(): value.strip() for name, value in attributes.items()} if attributes else attributes
        stack.append([])
        stack[-2].append(Element(tag.lower(), lowered, parser.CurrentLineNumber + skipped, content=stack[-1]))

    def entity(name: str, *_: object) -> None:
        raise refuse(f"the entity &{name}; is refused, as entities are never expanded. Write out its text.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise InputError(f"{path}, line {error.lineno + skipped}: {_diagnose(error, body)}") from error
    except (LookupError, ValueError) as error:
        raise refuse(f"the declared encoding is not supported ({error}). Give the reader encoding=.") from error
    return next(part for part in stack[0] if isinstance(part, Element))


def _diagnose(error: expat.ExpatError, source: str | bytes) -> str:
    lines = source.splitlines()
    line = lines[error.lineno - 1] if error.lineno <= len(lines) else ""
    line = line if isinstance(line, str) else line.replace(b"\0", b"").decode("utf-8", "replace")
    excerpt = line[max(0, error.offset - _EXCERPT) : error.offset + _EXCERPT].strip()
    reason = expat.ErrorString(error.code)
    if "encoding" in reason or "\ufffd" in excerpt:
        advice = "The file is not in the encoding that it declares. Save it as UTF-8, or give the reader encoding=."
    elif _BARE_AMPERSAND.search(line):
        advice = "Write &amp; for a bare &, as in R&amp;D."
    elif _BARE_BRACKET.search(excerpt):
        advice = "Write &lt; for a bare <."
    else:
        advice = "Check that every tag is closed and that the file is whole."
    shown = f"\n    {excerpt}" if excerpt else ""
    return f"not well-formed XML ({reason.removeprefix('not well-formed ').strip('()')}).{shown}\n{advice}"
