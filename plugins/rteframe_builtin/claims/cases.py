"""Each claim of each answer, with the evidence that it is checked against."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rteframe import Claim, Features, InnerScorer, Pairs, Skipped
from rteframe_builtin.arrays import Bools, Floats
from rteframe_builtin.claims.answers import Statement, read_answer
from rteframe_builtin.claims.evidence import Picker
from rteframe_builtin.claims.numbers import with_named_months
from rteframe_builtin.claims.rivals import Rivals
from rteframe_builtin.claims.sentences import Span, has_word
from rteframe_builtin.claims.sources import Piece, as_passage, cut_documents
from rteframe_builtin.claims.terms import content_terms, is_number, with_roundings
from rteframe_builtin.languages import is_english
from rteframe_builtin.normalisers.splitting import split_terms

DEFAULT_PICKS = 6
_NO_CLAIM = "no claim"
_NO_TEXT = "no text"
TALLIES = {_NO_CLAIM: "had an empty answer, and scored 0", _NO_TEXT: "had an empty text, and scored 0"}


class Source:
    """The documents of one text, from which each claim's evidence is picked."""

    def __init__(
        self, documents: Sequence[str], pieces: list[Piece], terms: Mapping[str, Set[str]], language: str
    ) -> None:
        self.documents = documents
        self.pieces = pieces
        self.terms = [terms[piece.words] for piece in pieces]
        self._is_english = is_english(language)
        self._picker = Picker(pieces, self.terms)
        self._rivals = Rivals(pieces)

    def evidence(self, claim: str, terms: Set[str], k: int) -> list[int]:
        """The places of the picks, best first, and then of what they must be read with."""
        return self._picker.with_context(self._picker.pick(terms, k, self._rivals.of(claim)))

    def passage(self, evidence: list[int], claim: str) -> str:
        """The evidence as a scorer reads it. A model cannot match 2025-03-14 with a date that is spelt out."""
        passage = as_passage([self.pieces[place] for place in sorted(evidence)])
        spells_dates = self._is_english and with_named_months(claim) == claim
        return with_named_months(passage) if spells_dates else passage

    @cached_property
    def every_word(self) -> Set[str]:
        """Its words as written, in lower case."""
        return set(split_terms(with_named_months(" ".join(piece.words for piece in self.pieces))))

    @cached_property
    def every_term(self) -> Set[str]:
        """The terms that any claim may use. The figures of a record count only where that record is evidence."""
        terms: set[str] = set()
        for piece, own in zip(self.pieces, self.terms, strict=True):
            terms.update(term for term in own if not (piece.is_record and is_number(term)))
        return with_roundings(terms)


class Case(NamedTuple):
    """One claim to check."""

    # The row of its pair.
    row: int
    statement: Statement
    terms: Set[str]
    source: Source
    # The places of the source's pieces that are its evidence, best first.
    evidence: list[int]

    @property
    def passage(self) -> str:
        return self.source.passage(self.evidence, self.statement.checked_as)

    @property
    def covered(self) -> Set[str]:
        """Those of its terms that its evidence has."""
        return self.terms & with_roundings(set().union(*(self.source.terms[place] for place in self.evidence)))

    @property
    def new_terms(self) -> Set[str]:
        """Those of its terms that the documents lack."""
        return {term for term in self.terms - self.covered if term not in self.source.every_term}

    def as_claim(self, answer: str, score: Mapping[str, float]) -> Claim:
        quotes = []
        for place in self.evidence:
            piece = self.source.pieces[place]
            quotes.append((piece.document, piece.span.of(self.source.documents[piece.document]), piece.span.start))
        span, checked_as = self.statement
        return Claim(span.of(answer), score, quotes, span.start, span.end, checked_as)


class Cases:
    """The claims of some pairs, in order, and the parts of their answers that assert nothing."""

    def __init__(self, pairs: Pairs, parts: Sequence[Sequence[Statement | Skipped]], k: int, language: str) -> None:
        self._pairs = pairs
        self._parts = parts
        self.pair_count = len(pairs)
        statements = [(row, part) for row, own in enumerate(parts) for part in own if isinstance(part, Statement)]
        self.rows = np.array([row for row, _ in statements], dtype=np.int64)
        self.cases: list[Case] = []
        if not statements:
            return

        texts = [text.documents for text in pairs.texts]
        pieces = {text: cut_documents(text, language) for text in {texts[row] for row, _ in statements}}
        strings = [piece.words for own in pieces.values() for piece in own]
        strings += [statement.checked_as for _, statement in statements]
        terms = content_terms(strings, pairs, language)
        sources = {text: Source(text, own, terms, language) for text, own in pieces.items()}
        for row, statement in statements:
            source, own_terms = sources[texts[row]], terms[statement.checked_as]
            evidence = source.evidence(statement.checked_as, own_terms, k)
            self.cases.append(Case(row, statement, own_terms, source, evidence))

    @classmethod
    def of_answers(cls, pairs: Pairs, k: int, language: str) -> "Cases":
        answers = zip(pairs.hypotheses.raw, pairs.questions, strict=True)
        return cls(pairs, [read_answer(answer, question, language) for answer, question in answers], k, language)

    @classmethod
    def of_single_claims(cls, pairs: Pairs, k: int, language: str) -> "Cases":
        """Each hypothesis that has a word is one claim, as written."""
        parts = [[Statement(Span(0, len(claim)), claim)] if has_word(claim) else [] for claim in pairs.hypotheses.raw]
        return cls(pairs, parts, k, language)

    def __len__(self) -> int:
        return len(self.cases)

    @cached_property
    def has_evidence(self) -> Bools:
        """For each claim, whether its text has a word."""
        return np.array([bool(case.evidence) for case in self.cases], dtype=bool)

    @cached_property
    def is_empty(self) -> Bools:
        """For each pair, whether its answer has no word."""
        return np.array([not parts for parts in self._parts], dtype=bool)

    @cached_property
    def asserts_nothing(self) -> Bools:
        """For each pair, whether its answer has parts and all of them are skipped."""
        has_no_claim: Bools = np.bincount(self.rows, minlength=self.pair_count) == 0
        return has_no_claim & ~self.is_empty

    def tallies(self) -> dict[str, Bools]:
        no_text = np.bincount(self.rows, ~self.has_evidence, self.pair_count) > 0
        return {_NO_CLAIM: self.is_empty, _NO_TEXT: no_text}

    def scored_by(self, scorer: InnerScorer) -> Features:
        """The scorer's columns, with a row for each claim. A claim with no evidence has 0 in all of them."""
        asked = [case for case in self.cases if case.evidence]
        passages = [case.passage for case in asked]
        claims = [case.statement.checked_as for case in asked]
        given = scorer.features(self._pairs.take(self.rows[self.has_evidence], passages, claims))
        values = np.zeros((len(self), len(given.columns)))
        values[self.has_evidence] = given
        return Features(values, given.columns)

    def as_claims(self, scores: Mapping[str, Floats]) -> list[list[Claim | Skipped]]:
        """Each pair's claims and skipped parts in order, given each column's value for each claim."""
        by_pair = []
        place = 0
        for answer, parts in zip(self._pairs.hypotheses.raw, self._parts, strict=True):
            items: list[Claim | Skipped] = []
            for part in parts:
                if isinstance(part, Skipped):
                    items.append(part)
                else:
                    own_scores = {name: values[place] for name, values in scores.items()}
                    items.append(self.cases[place].as_claim(answer, own_scores))
                    place += 1
            by_pair.append(items)
        return by_pair
