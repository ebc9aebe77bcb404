"""An inner scorer, as the outer scorer that names it in an option sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from attrs import define

from rteframe._base.arrays import Floats
from rteframe._base.errors import RteframeError
from rteframe._contracts import Claim
from rteframe._data.building import lay_out_pairs
from rteframe._data.pairs import Features, Pairs, rows_among
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._runtime.runtime import Runtime, current_runtime
from rteframe._systems.evidence import claim_scores, claims_of, every_claim, pair_rows
from rteframe._systems.score_matrix import take_rows
from rteframe._systems.scoring import FittedScorer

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
        scores = self._scores(pairs)
        if not scores.columns:
            scores = self._all_failed(len(pairs))
        columns = self._renamed(scores)
        for name in self._scorer.tags.tallies:
            columns[name] = scores[name] if name in scores.columns else np.zeros(len(pairs))
        return Features(np.column_stack(list(columns.values())), list(columns))

    @property
    def score_claims(self) -> Callable[[Pairs], list[list[Claim]]] | None:
        return self._score_claims if self._scorer.tags.score_claims else None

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
        if self._training:
            rows = rows_among(pairs, self._training.pairs)
            if rows is not None:
                return take_rows(self._training.out_of_fold_scores(), rows)
        return self._scorer.score_pairs(pairs.view(self._scorer.part.view), current_runtime())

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

    def _score_claims(self, pairs: Pairs) -> list[list[Claim]]:
        """Each claim's score has the columns of `features`, less the tallies."""
        pairs = pairs.view(self._scorer.part.view)
        by_pair = claims_of(self._scorer, pairs, current_runtime())
        claims = every_claim(by_pair)
        if not claims:
            return by_pair
        like = self._scores(pairs.take([0]))
        rows = pair_rows(by_pair)
        columns = self._renamed(claim_scores(self._scorer, claims, like, pairs.take(rows)))
        values = np.column_stack(list(columns.values())).tolist()
        renamed: list[list[Claim]] = [[] for _ in by_pair]
        for row, claim, scores in zip(rows.tolist(), claims, values, strict=True):
            renamed[row].append(claim._replace(score=dict(zip(columns, scores, strict=True))))
        return renamed
