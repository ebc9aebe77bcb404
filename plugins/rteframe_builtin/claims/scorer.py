"""An answer is as well supported as its weakest claim."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Claim, InnerScorer, Pairs
from rteframe_builtin.arrays import CLASSES, Floats, Ints, ratio
from rteframe_builtin.claims.evidence import Picker
from rteframe_builtin.claims.sentences import split_sentences

_SCORE = "score"
_NO_CLAIM = "no claim"
_NO_TEXT = "no text"


class _Case(NamedTuple):
    """One claim to check."""

    # The row of its pair.
    row: int
    claim: str
    # The sentences that were picked, best first, each with the number of its document.
    evidence: list[tuple[int, str]]
    # Those sentences joined in the text's order.
    passage: str


class _Source:
    """A text's distinct sentences, from which each claim's evidence is picked."""

    def __init__(self, document_of: Mapping[str, int], terms: Mapping[str, Any]) -> None:
        self._document_of = document_of
        self._sentences = list(document_of)
        self._picker = Picker(terms[sentence] for sentence in self._sentences)

    def case(self, row: int, claim: str, claim_terms: Any, k: int) -> _Case:
        picks = self._picker.pick(claim_terms, k)
        picked = [self._sentences[place] for place in picks]
        evidence = [(self._document_of[sentence], sentence) for sentence in picked]
        passage = " ".join(self._sentences[place] for place in sorted(picks))
        return _Case(row, claim, evidence, passage)


def _distinct_sentences(documents: tuple[str, ...], split: Callable[[str], list[str]]) -> dict[str, int]:
    """Each sentence with its first document. Retrieved passages overlap, and a repeat would crowd out something new."""
    document_of: dict[str, int] = {}
    for number, document in enumerate(documents):
        for sentence in split(document):
            document_of.setdefault(sentence, number)
    return document_of


def _normalised(strings: list[str], pairs: Pairs) -> dict[str, Any]:
    """The terms of new strings. Pairs that are taken with other strings keep their normaliser."""
    distinct = list(dict.fromkeys(strings))
    made = pairs.take(np.zeros(len(distinct), int), distinct, distinct)
    return dict(zip(distinct, made.texts.terms, strict=True))


@define
class Claims:
    """The lowest score among the hypothesis's sentences, each against the sentences that best cover it.

    `scorer` is any scorer, and sees `k` sentences of the text at a time. `predict`, `check` and `explain` show each
    claim with its verdict and evidence. An empty hypothesis or text scores 0.
    """

    libraries: ClassVar[tuple[str, ...]] = ("sentencex",)
    pairs_per_call: ClassVar[int] = 1024

    scorer: InnerScorer = "coverage"  # type: ignore[assignment]
    k: int = field(default=6, validator=validators.ge(1))
    language: str = "english"

    @property
    def class_columns(self) -> tuple[str, ...]:
        return CLASSES if getattr(self.scorer, "class_columns", None) else ()

    @property
    def gives_probabilities(self) -> bool:
        return bool(getattr(self.scorer, "gives_probabilities", self.class_columns))

    @property
    def tallies(self) -> Mapping[str, str]:
        own = {_NO_CLAIM: "had no claim, and scored 0", _NO_TEXT: "had an empty text, and scored 0"}
        return {**getattr(self.scorer, "tallies", {}), **own}

    @property
    def tolerance(self) -> float:
        return getattr(self.scorer, "tolerance", 1e-9)

    @property
    def deterministic(self) -> bool:
        return getattr(self.scorer, "deterministic", True)

    def _cases(self, pairs: Pairs) -> list[_Case]:
        """Every claim of every pair in turn."""
        split = cache(partial(split_sentences, language=self.language))
        texts = [text.documents for text in pairs.texts]
        sentences_of_text = {text: _distinct_sentences(text, split) for text in dict.fromkeys(texts)}
        claims_of_pair = [split(hypothesis) for hypothesis in pairs.hypotheses.raw]
        strings = [sentence for sentences in sentences_of_text.values() for sentence in sentences]
        strings += [claim for claims in claims_of_pair for claim in claims]
        terms = _normalised(strings, pairs)
        sources = {text: _Source(sentences, terms) for text, sentences in sentences_of_text.items()}
        cases = []
        for row, (text, claims) in enumerate(zip(texts, claims_of_pair, strict=True)):
            for claim in claims:
                cases.append(sources[text].case(row, claim, terms[claim], self.k))
        return cases

    def _scores(self, pairs: Pairs, cases: list[_Case]) -> dict[str, Floats]:
        """The inner scorer's columns, with a value for each case. A case with no evidence scores 0, as neutral."""
        places = [place for place, case in enumerate(cases) if case.evidence]
        asked = [cases[place] for place in places]
        rows = np.array([case.row for case in asked], dtype=int)
        passages = [case.passage for case in asked]
        given = self.scorer.features(pairs.take(rows, passages, [case.claim for case in asked]))
        scores = {name or _SCORE: np.zeros(len(cases)) for name in given.columns}
        if self.class_columns:
            scores["neutral"] += 1
        for values, name in zip(scores.values(), given.columns, strict=True):
            values[places] = given[name]
        return scores

    def score(self, pairs: Pairs) -> dict[str, Any]:
        cases = self._cases(pairs)
        every_row = np.arange(len(pairs))
        no_claim = ~np.isin(every_row, [case.row for case in cases])
        no_text = np.isin(every_row, [case.row for case in cases if not case.evidence])
        # A pair with no claim gets an empty one, which has no evidence.
        cases += [_Case(row, "", [], "") for row in np.flatnonzero(no_claim).tolist()]
        rows = np.array([case.row for case in cases], dtype=int)
        scores = self._scores(pairs, cases)
        combined: dict[str, Any] = {name: values[_lowest(rows, values)] for name, values in scores.items()}
        if self.class_columns:
            combined |= _three_way(rows, scores["entailment"], scores["neutral"], scores["contradiction"])
        for name in getattr(self.scorer, "tallies", ()):
            combined[name] = np.bincount(rows, scores[name]) > 0
        return combined | {_NO_CLAIM: no_claim, _NO_TEXT: no_text}

    def score_claims(self, pairs: Pairs) -> list[list[Claim]]:
        cases = self._cases(pairs)
        scores = self._scores(pairs, cases)
        claims: list[list[Claim]] = [[] for _ in range(len(pairs))]
        for place, case in enumerate(cases):
            own_scores = {name: values[place] for name, values in scores.items()}
            claims[case.row].append(Claim(case.claim, own_scores, case.evidence))
        return claims


def _lowest(rows: Ints, values: Floats) -> Ints:
    """For each row, the place of its lowest value. A missing value is lowest, as a pair fails with any claim."""
    order = np.lexsort([np.nan_to_num(values, nan=-np.inf), rows])
    _, first_of_each_row = np.unique(rows[order], return_index=True)
    return order[first_of_each_row]


def _three_way(rows: Ints, entailment: Floats, neutral: Floats, contradiction: Floats) -> dict[str, Floats]:
    """Each pair's probabilities of neutral and contradiction, which add up to those of its weakest claim.

    They are in the proportions of its most contradicted claim, if any is contradicted, and else of its weakest.
    """
    weakest = _lowest(rows, entailment)
    contradicted = contradiction > np.maximum(entailment, neutral)
    # Subtracting from -2 puts every contradicted claim below all the others.
    deciding = _lowest(rows, np.where(contradicted, -2 - contradiction, entailment))
    not_entailed = neutral + contradiction
    scale = ratio(not_entailed[weakest], not_entailed[deciding])
    return {"neutral": neutral[deciding] * scale, "contradiction": contradiction[deciding] * scale}
