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
    if not start.startswith("<"):
        return None
    tag = _FIRST_TAG.search(_PROLOGUE.sub("", start))
    return tag[1].lower() if tag else None


def read_xml(path: Path, encoding: str | None = None) -> Element:
    """A file's root element. `encoding` overrules the file's own declaration."""
    # Given bytes, the parser decodes them as the file declares.
    source = read_text(path, encoding) if encoding else read_bytes(path)
    # Blank lines before the declaration are harmless, though XML forbids them.
    body = source.lstrip()
    body_start = len(source) - len(body)
    blank_lines = len(source[: body_start + 1].splitlines()) - 1
    return _parse(body, path, blank_lines)


def _parse(source: str | bytes, path: Path, lines_before: int) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    document: list[Element | str] = []
    # The content of the document, and of each element that is open.
    stack = [document]

    def error_here(reason: str) -> InputError:
        return InputError(f"{path}, line {parser.CurrentLineNumber + lines_before}: {reason}")

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > NESTING:
            raise error_here(f"elements are nested more than {NESTING} deep.")
        if attributes:
            attributes = {name.lower(): value.strip() for name, value in attributes.items()}
        content: list[Element | str] = []
        stack[-1].append(Element(tag.lower(), attributes, parser.CurrentLineNumber + lines_before, content=content))
        stack.append(content)

    def refuse_entity(name: str, *_: object) -> None:
        raise error_here(f"the entity &{name}; is refused, as entities are never expanded. Write out its text.")

    parser.StartElementHandler = start_element
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].append(text)
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        raise InputError(f"{path}, line {error.lineno + lines_before}: {_diagnose(error, source)}") from error
    except (LookupError, ValueError) as error:
        raise error_here(f"the declared encoding is not supported ({error}). Give the reader encoding=.") from error
    return next(part for part in document if isinstance(part, Element))


def _diagnose(error: expat.ExpatError, source: str | bytes) -> str:
    """A syntax error with the text around it, and what to do about it."""
    line = _line_as_text(source, error.lineno)
    excerpt = line[max(0, error.offset - _EXCERPT) : error.offset + _EXCERPT].strip()
    reason = expat.ErrorString(error.code).removeprefix("not well-formed ").strip("()")
    message = [f"not well-formed XML ({reason})."]
    if excerpt:
        message.append(f"    {excerpt}")
    if "encoding" in reason or "\ufffd" in excerpt:
        advice = "The file is not in the encoding that it declares. Save it as UTF-8, or give the reader encoding=."
    elif _BARE_AMPERSAND.search(line):
        advice = "Write &amp; for a bare &, as in R&amp;D."
    elif _BARE_BRACKET.search(excerpt):
        advice = "Write &lt; for a bare <."
    else:
        advice = "Check that every tag is closed and that the file is whole."
    return "\n".join([*message, advice])


def _line_as_text(source: str | bytes, number: int) -> str:
    """One line, good enough to show in a message."""
    lines = source.splitlines()
    line = lines[number - 1] if number <= len(lines) else ""
    if isinstance(line, str):
        return line
    return line.replace(b"\0", b"").decode("utf-8", "replace")
