"""An answer is as well supported as its weakest claim."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import InnerScorer, Pairs
from rteframe_builtin.arrays import CLASSES, Floats, Ints, ratio
from rteframe_builtin.claims.cases import DEFAULT_PICKS, TALLIES, Cases
from rteframe_builtin.claims.scored import ScoredClaims, columns_of, with_columns

SCORE = "score"


class ClaimScorer:
    """A scorer that checks an answer's claims, and gives the answer a score from theirs."""

    libraries: ClassVar[tuple[str, ...]] = ("markdown-it-py", "sentencex")
    pairs_per_call: ClassVar[int] = 256

    scorer: InnerScorer | None
    k: int
    language: str

    @property
    def class_columns(self) -> tuple[str, ...]:
        return CLASSES if getattr(self.scorer, "class_columns", None) else ()

    @property
    def tallies(self) -> Mapping[str, str]:
        return {**getattr(self.scorer, "tallies", {}), **TALLIES}

    @property
    def tolerance(self) -> float:
        return getattr(self.scorer, "tolerance", 1e-9)

    @property
    def deterministic(self) -> bool:
        return getattr(self.scorer, "deterministic", True)

    def _claim_scores(self, cases: Cases) -> dict[str, Floats]:
        """Each column's value for each claim, the inner scorer's tallies included."""
        raise NotImplementedError

    def _inner_scores(self, cases: Cases, scorer: InnerScorer) -> dict[str, Floats]:
        given = cases.scored_by(scorer)
        scores = {name or SCORE: given[name].copy() for name in given.columns}
        if self.class_columns:
            scores["neutral"][~cases.has_evidence] = 1
        return scores

    def _answer_scores(self, cases: Cases, claims: dict[str, Floats]) -> dict[str, Any]:
        """Each column's lowest value among an answer's claims."""
        inner_tallies = getattr(self.scorer, "tallies", {})
        of_claims = {name: values[_lowest(cases.rows, values)] for name, values in claims.items()}
        if self.class_columns:
            of_claims |= _three_way(cases.rows, *(claims[name] for name in CLASSES))

        # An answer that asserts nothing has the top score, and an empty one scores 0, as neutral.
        columns = {}
        for name, values in of_claims.items():
            if name in inner_tallies:
                columns[name] = np.bincount(cases.rows, claims[name], cases.pair_count) > 0
                continue
            column = cases.asserts_nothing.astype(float)
            if self.class_columns and name in CLASSES[1:]:
                column = cases.is_empty * float(name == "neutral")
            column[np.unique(cases.rows)] = values
            columns[name] = column
        return columns | cases.tallies()

    def score(self, pairs: Pairs) -> dict[str, Any]:
        cases = Cases.of_answers(pairs, self.k, self.language)
        return self._answer_scores(cases, self._claim_scores(cases))

    def score_claims(self, pairs: Pairs) -> list[ScoredClaims]:
        cases = Cases.of_answers(pairs, self.k, self.language)
        claims = self._claim_scores(cases)
        return with_columns(cases.as_claims(claims), self._answer_scores(cases, claims))

    score_from_claims = staticmethod(columns_of)


@define
class Claims(ClaimScorer):
    """The lowest score among the hypothesis's claims, each against the evidence that best covers it.

    `scorer` is any scorer, and sees at most `k` picks from the text at a time. `predict`, `check` and `explain` show
    each claim with its verdict and evidence. An empty hypothesis or text scores 0.
    """

    version: ClassVar[str] = "2"

    scorer: InnerScorer = "coverage"  # type: ignore[assignment]
    k: int = field(default=DEFAULT_PICKS, validator=validators.ge(1))
    language: str = "english"

    @property
    def gives_probabilities(self) -> bool:
        return bool(getattr(self.scorer, "gives_probabilities", self.class_columns))

    def _claim_scores(self, cases: Cases) -> dict[str, Floats]:
        return self._inner_scores(cases, self.scorer)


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
