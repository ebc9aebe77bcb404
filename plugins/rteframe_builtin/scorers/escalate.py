"""A cheap scorer for every pair, and a costly one only where the cheap one is unsure."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Claim, InnerScorer, InputError, Pairs, warn
from rteframe_builtin.arrays import CLASSES, Bools, Floats
from rteframe_builtin.deciders.cuts import MAIN_METRIC, Cuts, Metric

_SCORE, _SENT = "score", "sent"
_MIDDLE = 0.5


class _Scale(NamedTuple):
    """A scorer's best cut, and the spread of its scores."""

    cut: float
    spread: float

    @classmethod
    def of(cls, scores: Floats, cuts: Cuts, metric: Metric) -> "_Scale":
        return cls(cuts.best(metric)[0], float(scores.std()) or 1.0)

    def margin(self, scores: Any) -> Any:
        """From -1 to 1, in the scores' order, and 0 at the cut."""
        return (scores - self.cut) / (np.abs(scores - self.cut) + self.spread)


def _band(scores: Floats, cut: float, share: float) -> tuple[float, float]:
    """The bounds of about that share of the scores, as many below the cut as above. Ties stay together."""
    values, counts = np.unique(scores, return_counts=True)
    middles = (np.cumsum(counts) - counts / 2) / len(scores)
    start = np.clip(np.mean(scores < cut) - share / 2, 0, 1 - share)
    bounds = np.concatenate([[-np.inf], values[:-1] / 2 + values[1:] / 2, [np.inf]])
    low, high = bounds[np.searchsorted(middles, [start, start + share])].tolist()
    return (low, high) if low < high else (cut, cut)


def _tallies_of(scorer: InnerScorer) -> Mapping[str, str]:
    return getattr(scorer, "tallies", {})


def _score_and_tallies(scorer: InnerScorer, pairs: Pairs, option: str) -> tuple[Floats, dict[str, Floats]]:
    """The scorer's one score, and its tallies under names that say which option it is."""
    features, tallies = scorer.features(pairs), _tallies_of(scorer)
    other_classes = CLASSES[1:] if getattr(scorer, "class_columns", None) else ()
    columns = [name for name in features.columns if name not in tallies and name not in other_classes]
    if len(columns) != 1:
        raise InputError(f"escalate: {option}= takes a scorer that gives one score, and this gives {len(columns)}.")
    return features[columns[0]], {f"{option} {name}": features[name] for name in tallies}


@define
class Escalate:
    """A cheap scorer `first`, and `then` a costly one for the `share` of pairs where the first is least sure.

    On the training side it finds the first's best cut by `metric`, the band around it that holds that share, and the
    second's best cut within the band. Only pairs in the band are ever sent on. They score .25 to .75, with the cut
    at .5, and the rest below or above that. Where the second does no better than one answer for the whole band,
    the first decides every pair.
    """

    version: ClassVar[str] = "2"
    reads_terms: ClassVar[bool] = False
    receives: ClassVar[tuple[str, ...]] = ("metric",)
    # It learns a few numbers, and further fits would each send another band.
    inner_folds: ClassVar[int] = 0
    # A threshold that the decider learned anew could lie outside the band, and `then` would decide nothing.
    decision_threshold: ClassVar[float] = _MIDDLE

    first: InnerScorer
    then: InnerScorer
    share: float = field(default=0.3, validator=[validators.gt(0), validators.le(1)])
    metric: Metric | None = None
    _band: tuple[float, float] = field(default=(0.0, 0.0), init=False)
    _cheap: _Scale = field(default=_Scale(0, 1), init=False)
    _costly: _Scale = field(default=_Scale(0, 1), init=False)

    @property
    def tallies(self) -> Mapping[str, str]:
        tallies = {_SENT: "went on to the costly scorer"}
        for option, scorer in (("first", self.first), ("then", self.then)):
            for name, words in _tallies_of(scorer).items():
                tallies[f"{option} {name}"] = f"{words} (in {option}=)"
        return tallies

    @property
    def tolerance(self) -> float:
        return max(getattr(scorer, "tolerance", 1e-9) for scorer in (self.first, self.then))

    @property
    def deterministic(self) -> bool:
        return all(getattr(scorer, "deterministic", True) for scorer in (self.first, self.then))

    def _is_unsure(self, cheap: Floats) -> Bools:
        return (self._band[0] <= cheap) & (cheap < self._band[1])

    def fit(self, pairs: Pairs, labels: Bools) -> None:
        metric = self.metric or MAIN_METRIC[pairs.task]
        cheap, _ = _score_and_tallies(self.first, pairs, "first")
        scored = np.flatnonzero(~np.isnan(cheap))
        if not len(scored):
            raise InputError("escalate: first= could score none of the training pairs.")
        cheap, labels = cheap[scored], labels[scored]
        self._cheap = _Scale.of(cheap, Cuts(cheap, labels), metric)
        self._band = _band(cheap, self._cheap.cut, self.share)
        unsure = self._is_unsure(cheap)
        if not unsure.any():
            warn("escalate: first= gives too few different scores for that share, so no pair is sent on.")
            return

        costly, _ = _score_and_tallies(self.then, pairs.take(scored[unsure]), "then")
        answered = ~np.isnan(costly)
        if not answered.any():
            raise InputError("escalate: then= could score none of the training pairs that it was sent.")
        cuts = Cuts(costly[answered], labels[unsure][answered])
        # The best cut for F1 on the band alone is not the best one on all pairs.
        cuts.add_decided(cheap[~unsure] >= self._cheap.cut, labels[~unsure])
        if cuts.beats_one_answer(metric):
            self._costly = _Scale.of(costly[answered], cuts, metric)
        else:
            self._band = (self._cheap.cut, self._cheap.cut)
            warn("escalate: in training, then= did no better than one answer for all, so no pair is sent on.")

    def get_state(self) -> list[tuple[float, ...]]:
        return [tuple(each) for each in (self._band, self._cheap, self._costly)]

    def set_state(self, state: list[tuple[float, float]]) -> None:
        self._band, self._cheap, self._costly = state[0], _Scale(*state[1]), _Scale(*state[2])

    def _from_cheap(self, scores: Any) -> Any:
        return np.where(scores >= self._cheap.cut, 0.75, 0.25) + self._cheap.margin(scores) / 4

    def _from_costly(self, scores: Any) -> Any:
        return _MIDDLE + self._costly.margin(scores) / 4

    def score(self, pairs: Pairs) -> dict[str, Any]:
        cheap, cheap_tallies = _score_and_tallies(self.first, pairs, "first")
        scores, unsure = self._from_cheap(cheap), self._is_unsure(cheap)
        tallies = {name: np.zeros(len(pairs)) for name in self.tallies} | cheap_tallies | {_SENT: unsure}
        if unsure.any():
            costly, costly_tallies = _score_and_tallies(self.then, pairs.take(np.flatnonzero(unsure)), "then")
            scores[unsure] = self._from_costly(costly)
            for name, values in costly_tallies.items():
                tallies[name][unsure] = values
        return {_SCORE: scores, **tallies}

    @property
    def score_claims(self) -> Callable[[Pairs], list[list[Claim]]] | None:
        """Where both scorers give evidence, each pair has that of the one that decided it."""
        return self._claims if all(getattr(each, "score_claims", None) for each in (self.first, self.then)) else None

    def _claims(self, pairs: Pairs) -> list[list[Claim]]:
        unsure, found = self._is_unsure(self.first.score(pairs)), {}
        deciding: list[Any] = [(self.first, ~unsure, self._from_cheap), (self.then, unsure, self._from_costly)]
        for scorer, chosen, scaled in deciding:
            rows = np.flatnonzero(chosen)
            for row, claims in zip(rows.tolist(), scorer.score_claims(pairs.take(rows)), strict=True):
                found[row] = [claim._replace(score=float(scaled(next(iter(claim.score.values()))))) for claim in claims]
        return [found[row] for row in range(len(pairs))]
