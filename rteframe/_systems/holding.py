"""A fitted scorer, as the scorer that holds it sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from attrs import define

from rteframe._base.errors import RteframeError
from rteframe._contracts import Claim
from rteframe._data.building import CLASSES, Pair, lay_out_pairs
from rteframe._data.pairs import Features, Pairs, rows_among
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._runtime.runtime import Runtime, current_runtime
from rteframe._systems.evidence import claim_scores, claims_of, gives_claims, owners
from rteframe._systems.scoring import FittedScorer

_PROBE = Pair("The ferry left at noon.", "The ferry left.")


@define(eq=False)
class Held:
    """It keeps the `InnerScorer` protocol. Any other attribute is that of the scorer itself."""

    _scorer: FittedScorer
    # While its holder learns: the training pairs, and the way to their out-of-fold scores.
    _training: tuple[Pairs, Callable[[], Features]] | None = None

    @contextmanager
    def out_of_fold(self, pairs: Pairs, scores: Callable[[], Features]) -> Iterator[None]:
        self._training = pairs, scores
        try:
            yield
        finally:
            self._training = None

    def _scores(self, pairs: Pairs) -> Features:
        """They have no columns where no pair was scored."""
        if self._training and (rows := rows_among(pairs, self._training[0])) is not None:
            unseen = self._training[1]()
            return Features(unseen[rows], unseen.columns)
        return self._scorer.score(pairs.view(self._scorer.part.view), current_runtime())

    def _blank(self, size: int) -> Features:
        """NaN in the columns that it would give. Only a cheap scorer is tried on a made-up pair to find them."""
        scorer = self._scorer
        columns = tuple(declared) if len(declared := getattr(scorer.instance, "columns", ())) > 1 else ()
        if not (columns or scorer.part.is_costly):
            with suppress(RteframeError):
                probe = Selection.of(Side(*lay_out_pairs([_PROBE], "pairs"))).pairs(scorer.part.view)
                columns = scorer.score(probe, Runtime()).columns
        return scorer.with_columns(Features(np.full((size, len(columns)), np.nan), columns))

    def _named(self, scores: Features) -> dict[str, Any]:
        """The classes under their usual names, and then the other features. A lone feature has no name."""
        own, classes, _ = self._scorer.sorted_columns(scores)
        others = {name if len(own) > 1 else "": scores[name] for name in own if name not in classes}
        return {usual: scores[name] for usual, name in zip(CLASSES, classes, strict=False)} | others

    def features(self, pairs: Pairs) -> Features:
        scores = self._scores(pairs)
        named = self._named(scores := scores if scores.columns else self._blank(len(pairs)))
        for name in getattr(self._scorer.instance, "tallies", ()):
            named[name] = scores[name] if name in scores.columns else np.zeros(len(pairs))
        return Features(np.column_stack(list(named.values())), list(named))

    def score(self, pairs: Pairs) -> Any:
        scores = self._scorer.with_columns(self._scores(pairs))
        own = self._scorer.sorted_columns(scores)[0]
        values = np.column_stack([scores[name] for name in own])
        return values[:, 0] if len(own) == 1 else Features(values, own)

    @property
    def score_claims(self) -> Callable[[Pairs], list[list[Claim]]] | None:
        return self._claims if gives_claims(self._scorer.instance) else None

    def _claims(self, pairs: Pairs) -> list[list[Claim]]:
        """Each claim's score has the columns of `features`, less the tallies."""
        scorer, pairs = self._scorer, pairs.view(self._scorer.part.view)
        by_pair = claims_of(scorer, pairs, current_runtime())
        if not (claims := [claim for each in by_pair for claim in each]):
            return by_pair
        named = self._named(claim_scores(scorer, claims, self._scores(pairs.take([0])), pairs.take(owners(by_pair))))
        rows = (dict(zip(named, row, strict=True)) for row in np.column_stack(list(named.values())).tolist())
        return [[claim._replace(score=next(rows)) for claim in each] for each in by_pair]

    def fit(self, *_: Any) -> None:
        """The core has done that."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._scorer.instance, name)
