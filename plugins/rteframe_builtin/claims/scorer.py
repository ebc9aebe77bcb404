"""An answer is as well supported as its weakest claim."""

from collections.abc import Mapping
from functools import cache, partial
from itertools import chain
from typing import Any, ClassVar, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Claim, InnerScorer, Pairs
from rteframe_builtin.arrays import CLASSES, Floats, Ints, ratio
from rteframe_builtin.claims.evidence import Picker
from rteframe_builtin.claims.sentences import split_sentences

_SCORE, _NO_CLAIM, _NO_TEXT = "score", "no claim", "no text"


class _Case(NamedTuple):
    """A claim of the pair at some row; its evidence, best first; and that joined in the text's order."""

    row: int
    claim: str
    evidence: list[tuple[int, str]]
    passage: str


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
        texts, hypotheses = [text.documents for text in pairs.texts], pairs.hypotheses.raw
        sources: dict[tuple[str, ...], dict[str, int]] = {documents: {} for documents in texts}
        for documents, source in sources.items():
            for number, document in enumerate(documents):
                for sentence in split(document):
                    # Retrieved passages overlap, and a repeat would take the place of something new.
                    source.setdefault(sentence, number)
        strings = list(dict.fromkeys(chain(*sources.values(), *map(split, hypotheses))))
        terms = dict(zip(strings, pairs.take(np.zeros(len(strings), int), strings, strings).texts.terms, strict=True))
        pickers = {documents: (list(each), Picker(map(terms.__getitem__, each))) for documents, each in sources.items()}
        cases = []
        for row, (documents, hypothesis) in enumerate(zip(texts, hypotheses, strict=True)):
            source, (sentences, picker) = sources[documents], pickers[documents]
            for claim in split(hypothesis):
                picks = picker.pick(terms[claim], self.k)
                evidence = [(source[sentences[place]], sentences[place]) for place in picks]
                cases.append(_Case(row, claim, evidence, " ".join(sentences[place] for place in sorted(picks))))
        return cases

    def _scores(self, pairs: Pairs, cases: list[_Case]) -> dict[str, Floats]:
        """The inner scorer's columns, with a value for each case and last that of a claim with no evidence."""
        places = [place for place, case in enumerate(cases) if case.evidence]
        asked = [cases[place] for place in places]
        rows = np.array([case.row for case in asked], dtype=int)
        given = self.scorer.features(pairs.take(rows, [c.passage for c in asked], [c.claim for c in asked]))
        scores = {name or _SCORE: np.zeros(len(cases) + 1) for name in given.columns}
        if self.class_columns:
            scores["neutral"] += 1
        for values, name in zip(scores.values(), given.columns, strict=True):
            values[places] = given[name]
        return scores

    def score(self, pairs: Pairs) -> dict[str, Any]:
        cases = self._cases(pairs)
        rows = np.array([case.row for case in cases], dtype=int)
        no_claim = np.bincount(rows, minlength=len(pairs)) == 0
        # A pair with no claim takes the spare last value.
        places = np.concatenate([np.arange(len(cases)), np.full(no_claim.sum(), len(cases))])
        rows = np.concatenate([rows, np.flatnonzero(no_claim)])
        scores = {name: values[places] for name, values in self._scores(pairs, cases).items()}
        combined: dict[str, Any] = {name: values[_lowest(rows, values)] for name, values in scores.items()}
        if self.class_columns:
            combined |= _three_way(rows, *(scores[name] for name in CLASSES))
        for name in getattr(self.scorer, "tallies", ()):
            combined[name] = np.bincount(rows, scores[name]) > 0
        no_text = np.isin(np.arange(len(pairs)), [case.row for case in cases if not case.evidence])
        return combined | {_NO_CLAIM: no_claim, _NO_TEXT: no_text}

    def score_claims(self, pairs: Pairs) -> list[list[Claim]]:
        cases = self._cases(pairs)
        scores, claims = self._scores(pairs, cases), [list[Claim]() for _ in range(len(pairs))]
        for place, case in enumerate(cases):
            claims[case.row].append(Claim(case.claim, {name: v[place] for name, v in scores.items()}, case.evidence))
        return claims


def _lowest(rows: Ints, values: Floats) -> Ints:
    """For each row, the place of its lowest value; or of a missing one, as a pair fails with any of its claims."""
    order = np.lexsort([np.nan_to_num(values, nan=-np.inf), rows])
    return order[np.unique(rows[order], return_index=True)[1]]


def _three_way(rows: Ints, entailment: Floats, neutral: Floats, contradiction: Floats) -> dict[str, Floats]:
    """The weakest claim's other two classes; but where a claim is contradicted, they are shared out as its are."""
    weakest, contradicted = _lowest(rows, entailment), contradiction > np.maximum(entailment, neutral)
    telling = _lowest(rows, np.where(contradicted, -2 - contradiction, entailment))
    doubt = neutral + contradiction
    scale = ratio(doubt[weakest], doubt[telling])
    return {"neutral": neutral[telling] * scale, "contradiction": contradiction[telling] * scale}
