"""The scorer's contract."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Floats
from rteframe._base.errors import PluginError
from rteframe._data.pairs import Features, Pairs
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._kit import samples
from rteframe._kit.suite import CheckFailedError, CheckWarningError, Suite
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._systems.scorer_calls import call_for_scores_and_claims, call_scorer, shape_batch
from rteframe._systems.scorer_fitting import fit_scorer, with_inner_scorers
from rteframe._systems.scoring import FittedScorer, ScoresAndClaims

_RELATIVE_TOLERANCE = 1e-9
_PAIR_WITH_DOCUMENTS: Any = (
    ["The port is old.", "The ferry left at noon. It was full."],
    "The ferry left. It was full.",
)
_PAIR_WITH_QUESTION = Pair("The ferry left at noon.", "Hello! At noon.", question="When did the ferry leave?")


def _pair(selection: Selection, row: int) -> str:
    (text,), (hypothesis,) = selection.side.layout.strings(selection.positions[row : row + 1])
    return f"text {text!r} with hypothesis {hypothesis!r}"


def _shown(row: Floats) -> str:
    return ", ".join(f"{value:.10g}" for value in row)


class ScorerChecks(Suite):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._ordinary = samples.selection_of(samples.ORDINARY)

    def _new(self) -> Any:
        """An instance that has learned nothing, though its inner scorers have."""
        inner = {name: fit_scorer(part, self._ordinary, Runtime()) for name, part in self.part.inner_scorers.items()}
        return with_inner_scorers(self.part, inner).instance if inner else self.part.create()

    def _fit(self, instance: Any, selection: Selection) -> Any:
        if self.part.has_fit:
            self.part.fit(instance, selection.pairs(self.part.view), selection.labels(2))
        return instance

    @cached_property
    def _instance(self) -> Any:
        return self._fit(self._new(), self._ordinary)

    def _scores(self, selection: Selection, instance: Any = None) -> Floats:
        if instance is None:
            instance = self._instance
        return np.asarray(self._features(selection.pairs(self.part.view), instance))

    def _features(self, pairs: Pairs, instance: Any) -> Features:
        return shape_batch(call_scorer(self.part, instance, pairs), self.part, instance, pairs)

    def _rows(self, rows: Sequence[int]) -> Selection:
        return evolve(self._ordinary, positions=self._ordinary.positions[list(rows)])

    @cached_property
    def _usual(self) -> Floats:
        return self._scores(self._ordinary)

    def _expect_usual(self, scores: Floats, when: str) -> None:
        self._expect_equal(self._ordinary, self._usual, scores, when)

    def _expect_equal(self, selection: Selection, usual: Floats, scores: Floats, when: str) -> None:
        if scores.shape != usual.shape:
            raise CheckFailedError(f"it gave {usual.shape[1]} columns, but {scores.shape[1]} {when}.")
        tolerance = self.part.tags.tolerance
        close = np.isclose(scores, usual, rtol=_RELATIVE_TOLERANCE, atol=tolerance, equal_nan=True).all(axis=1)
        if not close.all():
            row = int(np.flatnonzero(~close)[0])
            raise CheckFailedError(
                f"{_pair(selection, row)} scored {_shown(usual[row])}, but {_shown(scores[row])} {when}."
            )

    def _expect_finite(self, selection: Selection, scores: Floats) -> None:
        finite = np.isfinite(scores).all(axis=1)
        if not finite.all():
            row = int(np.flatnonzero(~finite)[0])
            raise CheckFailedError(
                f"{_pair(selection, row)} scored {_shown(scores[row])}. Scores must be finite numbers."
            )

    def _expect_to_cope(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.needs("shape", "finite")
        for pair in pairs:
            selection = samples.selection_of([pair])
            try:
                self._expect_finite(selection, self._scores(selection))
            except PluginError as error:
                raise CheckFailedError(f"on {_pair(selection, 0)}: {error}") from error

    def check_shape(self) -> None:
        try:
            self._scores(self._ordinary)
        except PluginError as error:
            raise CheckFailedError(
                f"{error} The input was {len(self._ordinary)} pairs, the first being {_pair(self._ordinary, 0)}."
            ) from error

    def check_finite(self) -> None:
        self.needs("shape")
        self._expect_finite(self._ordinary, self._usual)

    def check_empty_text(self) -> None:
        self._expect_to_cope(samples.EMPTY)

    def check_non_latin_text(self) -> None:
        self._expect_to_cope(samples.NON_LATIN)

    def check_search_task(self) -> None:
        self.needs("shape", "finite")
        selection = samples.selection_of(samples.ORDINARY, "search")
        self._expect_finite(selection, self._scores(selection, self._fit(self._new(), selection)))

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        advice = "If it is random, take a `seed` option or set deterministic = False"
        self._expect_usual(self._scores(self._ordinary), f"the second time. {advice}")
        another = self._fit(self._new(), self._ordinary)
        self._expect_usual(self._scores(self._ordinary, another), f"when made anew. {advice}")

    def check_order(self) -> None:
        self.needs_repeatability()
        backwards = self._rows(range(len(self._ordinary))[::-1])
        self._expect_usual(self._scores(backwards)[::-1], "with the pairs reversed")

    def check_batch(self) -> None:
        self.needs_repeatability()
        advice = "in a batch of its own. Learn from `pairs.corpus` in fit, never from the batch"
        alone = [self._scores(self._rows([row])) for row in range(len(self._ordinary))]
        if len({each.shape for each in alone}) > 1:
            raise CheckFailedError("the number of columns depends on the batch.")
        self._expect_usual(np.vstack(alone), advice)

    def check_refit(self) -> None:
        self.needs_repeatability()
        other = samples.selection_of(samples.OTHER)
        instance = self._fit(self._new(), other)
        self._scores(other, instance)
        self._fit(instance, self._ordinary)
        self._expect_usual(self._scores(self._ordinary, instance), "after other data. A fit must forget the last")

    def check_worker(self) -> None:
        self.needs("shape")
        copy = self.sent_to_worker(self._instance)
        if self.part.tags.deterministic:
            self.needs("repeatable")
            self._expect_usual(self._scores(self._ordinary, copy), "after being sent to a worker")

    def check_save(self) -> None:
        if self.part.has_fit:
            self.needs_repeatability()
            loaded = self.saved_and_loaded(self._new, lambda instance: self._fit(instance, self._ordinary))
            self._expect_usual(self._scores(self._ordinary, loaded), "after being saved and loaded")

    def check_claims(self) -> None:
        scorer = FittedScorer(self.part, self._instance)
        if scorer.tags.score_claims is None:
            if scorer.tags.score_from_claims:
                raise CheckFailedError("it has score_from_claims, which needs score_claims too.")
            return
        self.needs("shape", "finite", "empty-text")
        awkward = [*samples.EMPTY, *samples.NON_LATIN, _PAIR_WITH_DOCUMENTS, _PAIR_WITH_QUESTION]
        for selection in [self._ordinary, *(samples.selection_of([pair]) for pair in awkward)]:
            pairs = selection.pairs(self.part.view)
            scores = self._features(pairs, self._instance)
            given = ScoresAndClaims(scores, scorer.claims_of_pairs(pairs, Runtime()))
            if given.has_claims:
                scorer.claim_scores(given, pairs)
            if scorer.tags.score_from_claims:
                self._expect_same_from_claims(selection, scores)

    def _expect_same_from_claims(self, selection: Selection, scores: Features) -> None:
        pairs = selection.pairs(self.part.view)
        result, _ = call_for_scores_and_claims(self.part, self._instance, pairs)
        from_claims = shape_batch(result, self.part, self._instance, pairs)
        if from_claims.columns != scores.columns:
            raise CheckFailedError("score_from_claims must return the columns of score, in the same order.")
        if self.part.tags.deterministic:
            self._expect_equal(selection, scores[:], from_claims[:], "from score_from_claims")

    def check_direction(self) -> None:
        self.needs("shape", "finite", "repeatable")
        texts = [row[0] for row in samples.ORDINARY[:3]]
        pairs = [(text, hypothesis) for text in texts for hypothesis in (text, samples.UNRELATED)]
        scores = self._scores(samples.selection_of(pairs))
        for text, own, unrelated in zip(texts, scores[::2], scores[1::2], strict=True):
            if (own <= unrelated).all() and (own < unrelated).any():
                raise CheckWarningError(
                    f"{text!r} scores {_shown(own)} against itself and {_shown(unrelated)} against "
                    f"{samples.UNRELATED!r}. A higher score should mean more likely entailed."
                )
