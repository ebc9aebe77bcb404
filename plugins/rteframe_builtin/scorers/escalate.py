"""A cheap scorer for every pair, and a costly one only where the cheap one is unsure."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np
from attrs import define, field, validators

from rteframe import Claim, Features, InnerScorer, InputError, Pairs, Skipped, warn
from rteframe_builtin.arrays import CLASSES, Bools, Floats, Ints
from rteframe_builtin.claims.scored import ScoredClaims, columns_of, with_columns
from rteframe_builtin.deciders.cuts import MAIN_METRIC, Cuts, Metric

_SCORE = "score"
_SENT = "sent"
_MIDDLE = 0.5


class _Scale(NamedTuple):
    """A scorer's best threshold, and the spread of its scores. It is saved by these names."""

    threshold: float
    spread: float

    @classmethod
    def of(cls, scores: Floats, cuts: Cuts, metric: Metric) -> "_Scale":
        threshold, _ = cuts.best(metric)
        return cls(threshold, float(scores.std()) or 1.0)

    def margin(self, scores: Any) -> Any:
        """The scores squashed into -1 to 1, in the same order, with the threshold at 0."""
        return (scores - self.threshold) / (np.abs(scores - self.threshold) + self.spread)


class _Band(NamedTuple):
    """The range of scores in which the first scorer is unsure. It is saved by these names."""

    low: float
    high: float

    @classmethod
    def around(cls, threshold: float, scores: Floats, share: float) -> "_Band":
        """About that share of the scores, with as many below the threshold as above it. Ties stay together."""
        values, counts = np.unique(scores, return_counts=True)
        quantiles = (np.cumsum(counts) - counts / 2) / len(scores)
        start = np.clip(np.mean(scores < threshold) - share / 2, 0, 1 - share)
        bounds = np.concatenate([[-np.inf], values[:-1] / 2 + values[1:] / 2, [np.inf]])
        low, high = bounds[np.searchsorted(quantiles, [start, start + share])].tolist()
        return cls(low, high) if low < high else cls(threshold, threshold)

    def holds(self, scores: Floats) -> Bools:
        return (self.low <= scores) & (scores < self.high)


def _tallies_of(scorer: InnerScorer) -> Mapping[str, str]:
    return getattr(scorer, "tallies", {})


def _score_and_tallies(scorer: InnerScorer, features: Features, option: str) -> tuple[Floats, dict[str, Floats]]:
    """The scorer's one score, and its tallies under names that say which option it is."""
    tallies = _tallies_of(scorer)
    other_classes = CLASSES[1:] if getattr(scorer, "class_columns", None) else ()
    columns = [name for name in features.columns if name not in tallies and name not in other_classes]
    if len(columns) != 1:
        raise InputError(f"escalate: {option}= takes a scorer that gives one score, and this gives {len(columns)}.")
    return features[columns[0]], {f"{option} {name}": features[name] for name in tallies}


@define
class Escalate:
    """A cheap scorer `first`, and `then` a costly one for the `share` of pairs where the first is least sure.

    On the training set it finds the first's best threshold by `metric`, the band around it that holds that share,
    and the second's best threshold within the band. Only pairs in the band are ever sent on. They score .25 to .75,
    with the threshold at .5, and the rest below or above that. Where the second does no better than one answer for
    the whole band, the first decides every pair.
    """

    version: ClassVar[str] = "2"
    reads_terms: ClassVar[bool] = False
    receives: ClassVar[tuple[str, ...]] = ("metric",)
    # It learns a few numbers, and further fits would each send another band.
    inner_folds: ClassVar[int] = 0
    # A threshold that the decider learned anew could lie outside the band, and `then` would decide nothing.
    means_yes_from: ClassVar[float] = _MIDDLE

    first: InnerScorer
    then: InnerScorer
    share: float = field(default=0.3, validator=[validators.gt(0), validators.le(1)])
    metric: Metric | None = None
    _band: _Band = field(default=_Band(0.0, 0.0), init=False)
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

    def fit(self, pairs: Pairs, labels: Bools) -> None:
        metric = self.metric or MAIN_METRIC[pairs.task]
        cheap, _ = _score_and_tallies(self.first, self.first.features(pairs), "first")
        scored = np.flatnonzero(~np.isnan(cheap))
        if not len(scored):
            raise InputError("escalate: first= could score none of the training pairs.")
        cheap, labels = cheap[scored], labels[scored]
        self._cheap = _Scale.of(cheap, Cuts(cheap, labels), metric)
        self._band = _Band.around(self._cheap.threshold, cheap, self.share)
        unsure = self._band.holds(cheap)
        if not unsure.any():
            warn("escalate: first= gives too few different scores for that share, so no pair is sent on.")
            return

        costly, _ = _score_and_tallies(self.then, self.then.features(pairs.take(scored[unsure])), "then")
        answered = ~np.isnan(costly)
        if not answered.any():
            raise InputError("escalate: then= could score none of the training pairs that it was sent.")
        cuts = Cuts(costly[answered], labels[unsure][answered])
        # The best cut for F1 on the band alone is not the best one on all pairs.
        cuts.add_decided(cheap[~unsure] >= self._cheap.threshold, labels[~unsure])
        if cuts.beats_one_answer(metric):
            self._costly = _Scale.of(costly[answered], cuts, metric)
        else:
            self._band = _Band(self._cheap.threshold, self._cheap.threshold)
            warn("escalate: in training, then= did no better than one answer for all, so no pair is sent on.")

    def get_state(self) -> dict[str, Any]:
        return {"band": self._band._asdict(), "first": self._cheap._asdict(), "then": self._costly._asdict()}

    def set_state(self, state: dict[str, Any]) -> None:
        self._band = _Band(**state["band"])
        self._cheap = _Scale(**state["first"])
        self._costly = _Scale(**state["then"])

    def _from_cheap(self, scores: Any) -> Any:
        """Scores below .25 or above .75."""
        return np.where(scores >= self._cheap.threshold, 0.75, 0.25) + self._cheap.margin(scores) / 4

    def _from_costly(self, scores: Any) -> Any:
        """Scores between .25 and .75."""
        return _MIDDLE + self._costly.margin(scores) / 4

    def score(self, pairs: Pairs) -> dict[str, Any]:
        return self._columns(self.first.features(pairs), lambda rows: self.then.features(pairs.take(rows)))

    def _columns(self, of_first: Features, ask_then: Callable[[Ints], Features]) -> dict[str, Any]:
        """The score and the tallies. `ask_then` gives the second scorer's features for the rows that are sent on."""
        cheap, cheap_tallies = _score_and_tallies(self.first, of_first, "first")
        scores = self._from_cheap(cheap)
        unsure = self._band.holds(cheap)
        tallies: dict[str, Any] = {name: np.zeros(len(cheap)) for name in self.tallies}
        tallies.update(cheap_tallies)
        tallies[_SENT] = unsure
        if unsure.any():
            costly, costly_tallies = _score_and_tallies(self.then, ask_then(np.flatnonzero(unsure)), "then")
            scores[unsure] = self._from_costly(costly)
            for name, values in costly_tallies.items():
                tallies[name][unsure] = values
        return {_SCORE: scores, **tallies}

    @property
    def _gives_claims(self) -> bool:
        return all(getattr(scorer, "features_and_claims", None) for scorer in (self.first, self.then))

    @property
    def score_claims(self) -> Callable[[Pairs], list[ScoredClaims]] | None:
        """Where both scorers give evidence, each pair has that of the one that decided it."""
        return self._claims if self._gives_claims else None

    @property
    def score_from_claims(self) -> Callable[[Pairs, Sequence[ScoredClaims]], dict[str, Any]] | None:
        return columns_of if self._gives_claims else None

    def _claims(self, pairs: Pairs) -> list[ScoredClaims]:
        first: Any = self.first
        then: Any = self.then
        of_first, claims = first.features_and_claims(pairs)
        by_pair = [_rescaled(items, self._from_cheap) for items in claims]

        def ask_then(rows: Ints) -> Features:
            of_then, claims = then.features_and_claims(pairs.take(rows))
            for row, items in zip(rows.tolist(), claims, strict=True):
                by_pair[row] = _rescaled(items, self._from_costly)
            return cast(Features, of_then)

        columns = self._columns(of_first, ask_then)
        return with_columns(by_pair, columns)


def _rescaled(items: Iterable[Any], rescale: Callable[[Any], Any]) -> list[Claim | Skipped]:
    """A pair's claims and skipped parts. Each claim is scored by its first column, on the scale of `escalate`."""
    rescaled: list[Claim | Skipped] = []
    for item in items:
        if isinstance(item, Skipped):
            rescaled.append(item)
        else:
            first_column = next(iter(item.score.values()))
            rescaled.append(item._replace(score=float(rescale(first_column))))
    return rescaled
