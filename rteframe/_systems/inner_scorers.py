"""An inner scorer, as the outer scorer that names it in an option sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from attrs import define

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import RteframeError
from rteframe._contracts import Claim, Skipped
from rteframe._data.building import lay_out_pairs
from rteframe._data.pairs import Features, Pairs, rows_among
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._runtime.runtime import Runtime, current_runtime
from rteframe._systems.claim_calls import PairClaims
from rteframe._systems.failures import failed_rows
from rteframe._systems.packed_claims import PackedClaim
from rteframe._systems.score_matrix import take_rows
from rteframe._systems.scoring import FittedScorer, ScoresAndClaims

_MADE_UP_PAIR = Pair("The ferry left at noon.", "The ferry left.")


class _Training(NamedTuple):
    pairs: Pairs
    out_of_fold_scores: Callable[[], Features]


@define(eq=False)
class InnerScorerProxy:
    """Implements the `InnerScorer` protocol for a fitted scorer. Any other attribute is that of the scorer itself."""

    _scorer: FittedScorer
    # Set while the outer scorer is being fitted.
    _training: _Training | None = None

    def score(self, pairs: Pairs) -> Any:
        scores = self._scorer.with_columns(self._scores(pairs))
        names = self._scorer.column_roles(scores).two_way
        values = np.column_stack([scores[name] for name in names])
        return values[:, 0] if len(names) == 1 else Features(values, names)

    def features(self, pairs: Pairs) -> Features:
        return self._as_features(self._scores(pairs))

    @property
    def score_claims(self) -> Callable[[Pairs], list[list[Claim | Skipped]]] | None:
        return self._score_claims if self._scorer.tags.score_claims else None

    @property
    def features_and_claims(self) -> Callable[[Pairs], tuple[Features, list[list[Claim | Skipped]]]] | None:
        """What `features` and `score_claims` give, from one pass where the scorer has `score_from_claims`."""
        return self._features_and_claims if self._scorer.tags.score_claims else None

    @property
    def score_from_claims(self) -> None:
        """The scorer's own method would not know the claims that `score_claims` gives here."""

    def fit(self, *_: Any) -> None:
        """Does nothing, as the core has fitted the inner scorer already."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._scorer.instance, name)

    @contextmanager
    def out_of_fold(self, pairs: Pairs, scores: Callable[[], Features]) -> Iterator[None]:
        """During the block, `pairs` and any rows taken from them get these scores and not the scorer's own."""
        self._training = _Training(pairs, scores)
        try:
            yield
        finally:
            self._training = None

    def _scores(self, pairs: Pairs) -> Features:
        out_of_fold = self._out_of_fold_scores(pairs)
        if out_of_fold is not None:
            return out_of_fold
        return self._scorer.score_pairs(pairs.view(self._scorer.part.view), current_runtime())

    def _out_of_fold_scores(self, pairs: Pairs) -> Features | None:
        """None unless these are among the training pairs of an outer scorer that is being fitted."""
        if self._training is None:
            return None
        rows = rows_among(pairs, self._training.pairs)
        return None if rows is None else take_rows(self._training.out_of_fold_scores(), rows)

    def _as_features(self, scores: Features) -> Features:
        if not scores.columns:
            scores = self._all_failed(len(scores))
        columns = self._renamed(scores)
        for name in self._scorer.tags.tallies:
            columns[name] = scores[name] if name in scores.columns else np.zeros(len(scores))
        return Features(np.column_stack(list(columns.values())), list(columns))

    def _renamed(self, scores: Features) -> dict[str, Floats]:
        """The class probabilities under their usual names, and then the other scores. A lone score has no name."""
        roles = self._scorer.column_roles(scores)
        if not roles.classes and len(roles.others) == 1:
            return {"": scores[roles.others[0]]}
        columns = {usual: scores[name] for name, usual in roles.usual_class_names.items()}
        return columns | {name: scores[name] for name in roles.others}

    def _all_failed(self, size: int) -> Features:
        """NaN in the columns that the scorer would have given."""
        columns = self._expected_columns()
        return self._scorer.with_columns(Features(np.full((size, len(columns)), np.nan), columns))

    def _expected_columns(self) -> tuple[str, ...]:
        """Those that it declares. Failing that, a cheap scorer is tried on a made-up pair."""
        scorer = self._scorer
        if len(scorer.tags.columns) > 1:
            return scorer.tags.columns
        if not scorer.part.is_costly:
            with suppress(RteframeError):
                made_up = Selection.of(Side(*lay_out_pairs([_MADE_UP_PAIR], "pairs")))
                return scorer.score_pairs(made_up.pairs(scorer.part.view), Runtime()).columns
        return ()

    def _score_claims(self, pairs: Pairs) -> list[list[Claim | Skipped]]:
        return self._features_and_claims(pairs)[1]

    def _features_and_claims(self, pairs: Pairs) -> tuple[Features, list[list[Claim | Skipped]]]:
        """Each claim's score has the columns of `features`, less the tallies. A pair that failed has no claims."""
        scored = self._scores_and_claims(pairs.view(self._scorer.part.view))
        claims_scores: Iterator[dict[str, float]] = iter(())
        if scored.has_claims:
            columns = self._renamed(self._scorer.claim_scores(scored, pairs))
            rows = np.column_stack(list(columns.values())).tolist()
            claims_scores = (dict(zip(columns, row, strict=True)) for row in rows)
        by_pair: list[list[Claim | Skipped]] = []
        for of_pair, text, hypothesis in zip(scored.claims, pairs.texts.raw, pairs.hypotheses.raw, strict=True):
            claims = [_as_claim(claim, next(claims_scores), text, hypothesis) for claim in of_pair.claims]
            by_pair.append([*claims, *of_pair.skipped])
        out_of_fold = self._out_of_fold_scores(pairs)
        return self._as_features(scored.scores if out_of_fold is None else out_of_fold), by_pair

    def _scores_and_claims(self, pairs: Pairs) -> ScoresAndClaims:
        scorer = self._scorer
        runtime = current_runtime()
        if scorer.tags.scores_with_claims:
            scores, every = scorer.score_pairs_with_claims(pairs, runtime)
            rows = _scored_rows(scores)
            claims = [every[row] for row in rows]
        else:
            scores = scorer.score_pairs(pairs, runtime)
            rows = _scored_rows(scores)
            claims = scorer.claims_of_pairs(pairs.take(rows), runtime)
        by_row = dict(zip(rows.tolist(), claims, strict=True))
        return ScoresAndClaims(scores, [by_row.get(row, PairClaims()) for row in range(len(pairs))])


def _scored_rows(scores: Features) -> Ints:
    return np.delete(np.arange(len(scores)), failed_rows(scores))


def _as_claim(claim: PackedClaim, score: dict[str, float], text: str, hypothesis: str) -> Claim:
    words = claim.words(hypothesis)
    end = None if claim.start is None else claim.start + len(words)
    evidence: Any = claim.quotes(text)
    return Claim(words, score, evidence, claim.start, end, claim.checked_as)
