"""Turning an answer into claims that each stand alone, and parts that assert nothing."""

import re
from typing import NamedTuple

from rteframe import Skipped
from rteframe_builtin.claims.blocks import Block, Kind, read_blocks
from rteframe_builtin.claims.phrasing import Phrasing, phrasing_for
from rteframe_builtin.claims.sentences import Span, has_word, pieces, sentences, trimmed

_REASONING = r"(?is)\s*<(think|thinking|reasoning)>.*?</\1>"
_ENDS_IN_A_COLON = r"[:：][*_ ]*\Z"
# A longer item of a list is taken to stand alone, unless its lead-in is negative.
_LONGEST_DEPENDENT_ITEM = 12
# In characters. A longer lead-in would outweigh each item that it was joined to.
_LONGEST_LEAD_IN = 200
# The characters after a "Sure!" that show whether it is an offer to help.
_LOOK_AHEAD = 40


class Statement(NamedTuple):
    """A claim: where it stands in the answer, and the sentence that is checked for it."""

    span: Span
    checked_as: str


class _LeadIn(NamedTuple):
    """A heading, or a sentence that ends in a colon. The short items below it depend on it."""

    depth: int
    topic: str
    # Its place among the parts, where it is a claim until an item takes it over.
    place: int | None


class _Answer:
    def __init__(self, text: str, phrasing: Phrasing) -> None:
        self._text = text
        self._phrasing = phrasing
        self._parts: list[Statement | Skipped] = []
        self._heading = ""
        self._lead_ins: list[_LeadIn] = []
        self._is_in_sources = False
        self._line_before = ""

    def parts(self) -> list[Statement | Skipped]:
        text = self._text
        reasoning = re.match(_REASONING, text)
        if reasoning:
            self._skip(trimmed(text, *reasoning.span()), "reasoning")
            text = " " * reasoning.end() + text[reasoning.end() :]
        blocks = read_blocks(text)
        for place, block in enumerate(blocks):
            self._read(block, is_last=place == len(blocks) - 1)
            self._line_before = block.span.of(text)
        self._skip_a_yes_to_nothing()
        return self._parts

    def _skip_a_yes_to_nothing(self) -> None:
        """Without its question, the "Yes!" before an explanation says nothing that could be checked."""
        claims = [(place, part) for place, part in enumerate(self._parts) if isinstance(part, Statement)]
        if len(claims) > 1:
            place, first = claims[0]
            if self._phrasing.is_yes_or_no(first.checked_as):
                self._parts[place] = Skipped(*first.span, "yes or no, with no question")

    def _skip(self, span: Span, reason: str) -> None:
        self._parts.append(Skipped(span.start, span.end, reason))

    def _read(self, block: Block, is_last: bool) -> None:
        words = block.span.of(self._text)
        self._is_in_sources = self._phrasing.is_source(words, continuing=self._is_in_sources)
        if self._is_in_sources:
            self._skip(block.span, "sources")
        elif self._phrasing.is_signature(words, self._line_before):
            self._skip(block.span, "courtesy")
        elif block.kind is Kind.CODE:
            for piece in pieces(self._text, block.span):
                self._parts.append(Statement(piece, piece.of(self._text)))
        elif block.kind is Kind.TABLE_HEADER and not is_last:
            self._skip(block.span, "table header")
        elif block.kind is Kind.TABLE_ROW:
            self._read_row(block)
        elif block.kind is Kind.HEADING and not is_last:
            self._read_heading(block)
        else:
            self._read_prose(block, is_last)

    def _read_row(self, block: Block) -> None:
        spans = list(pieces(self._text, block.span))
        if len(spans) == 1:
            self._parts.append(Statement(block.span, self._phrasing.row(block.cells)))
        else:
            self._read_prose(block, is_last=True)

    def _read_heading(self, block: Block) -> None:
        words = self._phrasing.plain(block.span.of(self._text)).rstrip(":：")
        self._lead_ins = []
        if self._phrasing.is_title(words):
            topic = self._phrasing.pointed_topic(words)
            self._heading = words if topic is None else topic
            self._skip(block.span, "heading")
        else:
            self._heading = ""
            self._read_prose(block, is_last=True)

    def _read_prose(self, block: Block, is_last: bool) -> None:
        # A lead-in reaches the items that are nested below it, or that follow it as lines of their own.
        is_dependent = block.depth > 0 or not re.search(r"[.!?。][*_\"”)]*\Z", block.span.of(self._text))
        if not is_dependent:
            self._lead_ins = []
        self._lead_ins = [each for each in self._lead_ins if each.depth < max(block.depth, 1)]

        spans = sentences(self._text, block.span, self._phrasing.language)
        for span in spans:
            leads_in = span == spans[-1] and not is_last and re.search(_ENDS_IN_A_COLON, span.of(self._text))
            if leads_in:
                self._read_lead_in(span, block.depth)
            else:
                self._read_sentence(span, is_item=is_dependent and span == spans[0])

    def _read_lead_in(self, span: Span, depth: int) -> None:
        self._lead_ins = [each for each in self._lead_ins if each.depth < depth]
        rest = self._without_opening_chatter(span)
        if rest is None:
            return
        words = self._phrasing.standing_alone(rest.of(self._text)).rstrip(":： ")
        topic = self._phrasing.pointed_topic(words)
        if topic is None:
            topic = words
            asserts = bool(words) and not self._phrasing.is_title(words)
        else:
            asserts = self._phrasing.has_new_number(topic)
        if len(topic) <= _LONGEST_LEAD_IN:
            self._lead_ins.append(_LeadIn(depth, topic, len(self._parts) if asserts else None))
        if asserts:
            self._parts.append(Statement(rest, topic))
        else:
            self._skip(rest, "lead-in")

    def _without_opening_chatter(self, span: Span) -> Span | None:
        """Skip each opening clause that asserts nothing, and give what is left."""
        while has_word(span.of(self._text)):
            found = self._phrasing.opening(span.of(self._text))
            if found is None:
                return span
            length, reason = found
            self._skip(trimmed(self._text, span.start, span.start + length), reason)
            span = trimmed(self._text, span.start + length, span.end)
        return None

    def _read_sentence(self, span: Span, is_item: bool) -> None:
        following = self._text[span.end : span.end + _LOOK_AHEAD]
        reply = self._phrasing.yes_or_no(span.of(self._text), following)
        if reply:
            length, statement = reply
            self._parts.append(Statement(trimmed(self._text, span.start, span.start + length), statement))
            span = trimmed(self._text, span.start + length, span.end)
        rest = self._without_opening_chatter(span)
        if rest is None:
            return

        ending = self._phrasing.ending(rest.of(self._text))
        claim = Span(rest.start, rest.start + ending[0]) if ending else rest
        words = self._phrasing.standing_alone(claim.of(self._text), is_item=is_item and bool(self._topics()))
        if not words:
            self._skip(claim, "citation")
        elif is_item and self._needs_lead_ins(words):
            self._parts.append(Statement(claim, self._with_lead_ins(words)))
        else:
            self._parts.append(Statement(claim, words))
        if ending:
            self._skip(Span(rest.start + ending[1], rest.end), ending[2])

    def _topics(self) -> list[str]:
        topics = [each.topic for each in self._lead_ins if each.topic]
        return topics or ([self._heading] if self._heading else [])

    def _needs_lead_ins(self, item: str) -> bool:
        return len(item.split()) <= _LONGEST_DEPENDENT_ITEM or any(map(self._phrasing.is_negative, self._topics()))

    def _with_lead_ins(self, item: str) -> str:
        """The item after its lead-ins, which then need no check of their own."""
        for lead_in in self._lead_ins:
            if lead_in.place is not None:
                part = self._parts[lead_in.place]
                if isinstance(part, Statement):
                    self._parts[lead_in.place] = Skipped(*part.span, "lead-in, checked with its items")
        return ": ".join([*self._topics(), item])


def read_answer(answer: str, question: str, language: str) -> list[Statement | Skipped]:
    """The answer's parts in order. Every word of it lies in one of them, list markers aside."""
    return _Answer(answer, phrasing_for(language, question)).parts()
