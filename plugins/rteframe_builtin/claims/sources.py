"""Cutting documents into pieces of evidence, each with what it needs to be read alone."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rteframe_builtin.claims.blocks import Block, Kind, read_blocks, without_marks
from rteframe_builtin.claims.english.grammar import opening_pronoun
from rteframe_builtin.claims.records import Field, csv_rows, json_records
from rteframe_builtin.claims.sentences import LONGEST, Span, pieces, sentences

_LONGEST_TITLE = 10
# A longer value of a record is prose, and a longer record is read a field at a time.
_LONGEST_VALUE = 200
_LONGEST_RECORD = 240
_STOP = r"[.!?。！？;,][*_\"”'’)\]]*\Z"
_COLON = r"[:：][*_]*\Z"
_STARTS_A_PARAGRAPH = r"\n[ \t\r]*\n[ \t]*\Z"


class Piece(NamedTuple):
    """A sentence, a heading, a table's row, or some fields of a record."""

    document: int
    span: Span
    # What a scorer reads.
    words: str
    # Pieces of one section are about one thing: a document, the text under a heading, a record or a row.
    section: int
    # The places of the pieces that must be read with it: its headings, its lead-in, and what its pronoun stands for.
    context: tuple[int, ...] = ()
    # Whether it is a whole record or row.
    is_record: bool = False


def _fields_as_words(fields: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{name}: {value}" if name else value for name, value in fields if value.strip())


class _Cutter:
    def __init__(self, language: str) -> None:
        self._language = language
        self.pieces: list[Piece] = []
        self._section = 0
        self._number = 0
        self._document = ""

    def cut(self, number: int, document: str) -> None:
        self._number = number
        self._document = document
        self._section += 1
        records = json_records(document)
        rows = [] if records else csv_rows(document)
        for record in records:
            self._record(record)
        for row in rows:
            self._row(row.span, row.cells)
        if not records and not rows:
            self._markdown(read_blocks(document))

    def _add(self, span: Span, words: str, context: Sequence[int] = (), is_record: bool = False) -> int:
        self.pieces.append(Piece(self._number, span, words, self._section, tuple(context), is_record))
        return len(self.pieces) - 1

    def _row(self, span: Span, cells: Iterable[tuple[str, str]], context: Sequence[int] = ()) -> None:
        self._section += 1
        words = _fields_as_words(cells)
        if len(words) <= LONGEST:
            self._add(span, words, context, is_record=True)
        else:
            self._prose(span, context)
        self._section += 1

    def _record(self, fields: list[Field]) -> None:
        words = _fields_as_words((field.name, field.value) for field in fields)
        self._section += 1
        if len(words) <= _LONGEST_RECORD:
            self._add(Span(fields[0].span.start, fields[-1].span.end), words, is_record=True)
            return
        # The first field usually says what the record is about.
        context: list[int] = []
        for field in fields:
            if len(field.value) > _LONGEST_VALUE:
                self._long_value(field, context)
            elif field.value.strip():
                place = self._add(field.span, _fields_as_words([(field.name, field.value)]), context)
                context = context or [place]

    def _long_value(self, field: Field, context: Sequence[int]) -> None:
        """Its sentences are read with their letters decoded, and keep their places in the document."""
        places = field.places(self._document)
        subject = None
        for sentence in sentences(field.value, Span(0, len(field.value)), self._language):
            span = Span(places[sentence.start], places[sentence.end])
            subject = self._sentence(span, sentence.of(field.value), context, subject)

    def _prose(self, span: Span, context: Sequence[int], subject: int | None = None) -> int | None:
        for sentence in sentences(self._document, span, self._language):
            subject = self._sentence(sentence, sentence.of(self._document), context, subject)
        return subject

    def _sentence(self, span: Span, written: str, context: Sequence[int], subject: int | None) -> int:
        """Add a sentence. `subject` is the last one that named its subject, and the new last one is returned."""
        words = without_marks(written)
        if subject is not None and opening_pronoun(words):
            self._add(span, words, [*context, subject])
            return subject
        return self._add(span, words, context)

    def _is_title(self, block: Block) -> bool:
        """Whether a line heads what follows, as "Starter plan" or "Product: kettle" does at a paragraph's start."""
        words = block.span.of(self._document)
        if block.kind is Kind.HEADING:
            return len(words) <= _LONGEST_VALUE
        before = self._document[max(0, block.span.start - 20) : block.span.start]
        starts_a_paragraph = not before.strip() or re.search(_STARTS_A_PARAGRAPH, before)
        is_short = len(words.split()) <= _LONGEST_TITLE and len(words) <= _LONGEST_VALUE
        is_plain_line = block.kind is Kind.PROSE and not block.depth
        return bool(is_plain_line and starts_a_paragraph and is_short and not re.search(f"{_STOP}|{_COLON}", words))

    def _markdown(self, blocks: list[Block]) -> None:
        # Each has its level or depth, and its place among the pieces.
        headings: list[tuple[int, int]] = []
        lead_ins: list[tuple[int, int]] = []
        subject = None
        for block in blocks:
            words = block.span.of(self._document)
            if self._is_title(block):
                self._section += 1
                headings = [heading for heading in headings if heading[0] < block.level]
                place = self._add(block.span, without_marks(words), [place for _, place in headings])
                headings.append((block.level, place))
                lead_ins, subject = [], place
                continue

            is_sentence = block.kind is Kind.PROSE and re.search(f"{_STOP}|{_COLON}", words)
            depth = block.depth if is_sentence else max(block.depth, 1)
            lead_ins = [lead_in for lead_in in lead_ins if lead_in[0] < depth]
            context = [place for _, place in headings + lead_ins]
            if block.kind is Kind.TABLE_ROW:
                self._row(block.span, block.cells, context)
            elif block.kind is Kind.CODE:
                for span in pieces(self._document, block.span):
                    self._add(span, span.of(self._document), context)
            elif block.kind is not Kind.TABLE_HEADER:
                subject = self._prose(block.span, context, subject)
                if subject is not None and re.search(_COLON, words):
                    lead_ins.append((block.depth, len(self.pieces) - 1))


def cut_documents(documents: Sequence[str], language: str) -> list[Piece]:
    """The pieces of every document, in order. A repeated document adds none."""
    cutter = _Cutter(language)
    seen = set()
    for number, document in enumerate(documents):
        if document not in seen:
            seen.add(document)
            cutter.cut(number, document)
    return cutter.pieces


def as_passage(chosen: Sequence[Piece]) -> str:
    """Pieces, given in their documents' order, as one text for a scorer to read."""
    if len(chosen) == 1:
        return chosen[0].words
    sections: dict[int, list[str]] = {}
    for piece in chosen:
        ends_well = re.search(f"{_STOP}|{_COLON}", piece.words)
        sections.setdefault(piece.section, []).append(piece.words if ends_well else f"{piece.words}.")
    # A section that opens with a pronoun goes first, so that it cannot borrow another section's subject.
    ordered = sorted(sections.values(), key=lambda words: not opening_pronoun(words[0]))
    return " ".join(" ".join(words) for words in ordered)
