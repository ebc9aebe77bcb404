"""A fitted system: what every command that scores or decides goes through."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from rteframe._base.arrays import Bools, Floats, Ints, offsets
from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import counted, suggestion
from rteframe._data.classes import ENTAILMENT, NEUTRAL, NOT_ENTAILED
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._runtime.runtime import Runtime
from rteframe._systems.claim_calls import PairClaims, pair_rows
from rteframe._systems.decider_calls import call_decider, class_probabilities, summary_of
from rteframe._systems.failures import failed_positions
from rteframe._systems.origin import Origin
from rteframe._systems.packed_claims import PackedFindings
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.score_matrix import take_rows
from rteframe._systems.scoring import FittedScorer, ScoresAndClaims
from rteframe._systems.state import every_scorer
from rteframe._systems.state_codec import State

# Where the number of pairs goes in a tally's sentence.
_NUMBER = "{}"


@frozen(eq=False)
class FittedSystem:
    """Scorers and a decider that have learned all that they need."""

    pipeline: Pipeline
    scorers: tuple[FittedScorer, ...]
    # The decider's instance; None where only scores are wanted.
    decider: Any = None
    # What the decider learned, where that was captured for saving.
    state: State | None = None
    origin: Origin = field(factory=Origin)

    def decide(self, selection: Selection, runtime: Runtime) -> Decisions:
        """Score the pairs, join the scores into features, and decide those pairs that no scorer failed on."""
        if not len(selection):
            return _no_decisions(selection, runtime, Counter())
        scores, claims = self._score(selection, runtime)
        features = self.join(scores)
        tallies = self._count_tallies(scores)

        is_scored = scored_rows(features)
        if not is_scored.any():
            return _no_decisions(selection, runtime, tallies)
        scored = selection.only(is_scored)
        if len(scored) < len(selection):
            features = take_rows(features, is_scored)
            scores = [take_rows(own, is_scored) for own in scores]
            if claims is not None:
                claims = list(compress(claims, is_scored))

        pairs = scored.pairs(self.pipeline.decider.view)
        confidences, predicted = self._call_decider(features, pairs)
        if selection.side.classes < self.pipeline.decider.classes:
            predicted = np.minimum(predicted, NOT_ENTAILED)
        decisions = Decisions(
            selection.side,
            scored.positions,
            confidences,
            predicted,
            tallies=tallies,
            failed_positions=failed_positions(selection.positions, scored.positions, runtime),
            columns=features.columns,
            probabilities=class_probabilities(self.pipeline.decider, self.decider, features, pairs),
        )
        claims_scorer = self._claims_scorer
        if claims_scorer is None:
            return decisions
        if claims is None:
            claims = claims_scorer.claims(scored, runtime)
        decisions = evolve(decisions, findings=self._findings(scored, scores, claims_scorer, claims))
        return _with_skipped_parts(decisions, claims)

    def features(self, selection: Selection, runtime: Runtime) -> tuple[Features, Counter[str]]:
        """What the decider would be given, and the scorers' tallies."""
        scores = [scorer.scores(selection, runtime) for scorer in self.scorers]
        return self.join(scores), self._count_tallies(scores)

    def join(self, scores: Sequence[Features]) -> Features:
        """Each scorer's features side by side. A feature is named `scorer/column`, or `scorer` if it has only one."""
        columns, names, labels = [], [], []
        for scorer, given in zip(self.scorers, scores, strict=True):
            own = scorer.with_columns(given)
            label = scorer.part.label
            chosen = self._feature_names(scorer, own)
            for column, name in chosen.items():
                columns.append(own[column])
                names.append(label if len(chosen) == 1 else f"{label}/{name}")
                labels.append(label)
        features = Features(np.column_stack(columns), names, labels)
        # A scorer that failed on every pair has not said what its columns are.
        if self.pipeline.system.without and all(given.columns for given in scores):
            return _without(features, self.pipeline.system.without)
        return features

    def summary(self) -> dict[str, Any]:
        return summary_of(self.pipeline.decider, self.decider)

    @property
    def state_hash(self) -> str:
        """Stands for all that it learned, where that was captured."""
        if self.origin.state_hash is not None:
            return self.origin.state_hash
        states = [scorer.state for scorer in every_scorer(self.scorers)] + [self.state]
        captured = [state for state in states if state is not None]
        arrays = [array.tobytes() for state in captured for array in state.arrays.values()]
        return digest([state.value for state in captured if state.value], *arrays)

    def _call_decider(self, features: Features, pairs: Pairs) -> tuple[Floats, Ints]:
        return call_decider(self.pipeline.decider, self.decider, features, pairs)

    def _feature_names(self, scorer: FittedScorer, scores: Features) -> dict[str, str]:
        """The scorer's columns that are features, each with the name that it has as one."""
        roles = scorer.column_roles(scores)
        if self.pipeline.factory.classes == 3:
            return roles.usual_class_names | {column: column for column in roles.others}
        return {column: column for column in roles.two_way}

    def _count_tallies(self, scores: Sequence[Features]) -> Counter[str]:
        """For each thing that a scorer counts, the number of pairs that have it. `tally_notes` words them."""
        counts: Counter[str] = Counter()
        for scorer, own in zip(self.scorers, scores, strict=True):
            for column, words in scorer.tags.tallies.items():
                if column in own.columns:
                    sentence = f"{scorer.part.name}: {_NUMBER} {words}"
                    counts[sentence] += int(np.count_nonzero(np.nan_to_num(own[column])))
        return counts

    @property
    def _claims_scorer(self) -> FittedScorer | None:
        """The scorer whose claims are reported, which is the first that gives any."""
        return next((scorer for scorer in self.scorers if scorer.tags.score_claims), None)

    def _score(self, selection: Selection, runtime: Runtime) -> tuple[list[Features], Sequence[PairClaims] | None]:
        """Each scorer's scores; and the claims to report, if they came from the same pass."""
        scores = []
        claims = None
        for scorer in self.scorers:
            if scorer is self._claims_scorer and scorer.tags.scores_with_claims:
                own, claims = scorer.scores_with_claims(selection, runtime)
            else:
                own = scorer.scores(selection, runtime)
            scores.append(own)
        return scores, claims

    def _findings(
        self, selection: Selection, scores: Sequence[Features], scorer: FittedScorer, by_pair: Sequence[PairClaims]
    ) -> Findings:
        """The scorer's claims for each pair, with their verdicts."""
        place = self.scorers.index(scorer)
        given = ScoresAndClaims(scores[place], by_pair)
        if not given.has_claims:
            return dict.fromkeys(selection.positions.tolist(), ())

        # A claim is decided as its pair would be, with the claim's score in place of its scorer's.
        rows = pair_rows(by_pair)
        pairs = selection.pairs(self.pipeline.decider.view)
        per_claim = [take_rows(own, rows) for own in scores]
        per_claim[place] = scorer.claim_scores(given, pairs)
        confidences, predicted = self._call_decider(self.join(per_claim), pairs.take(rows))
        if self.pipeline.decider.classes == 2:
            predicted = _with_contradictions(predicted, scorer, per_claim[place])

        findings = {}
        bounds = offsets(np.bincount(rows, minlength=len(by_pair))).tolist()
        texts, hypotheses = pairs.texts.raw, pairs.hypotheses.raw
        for row, position in enumerate(selection.positions.tolist()):
            own = slice(bounds[row], bounds[row + 1])
            claims = by_pair[row].claims
            findings[position] = PackedFindings(texts[row], hypotheses[row], claims, confidences[own], predicted[own])
        return findings


def _with_skipped_parts(decisions: Decisions, by_pair: Sequence[PairClaims]) -> Decisions:
    """A hypothesis whose parts are all skipped has nothing unsupported, so it is a yes whatever the decider said."""
    skipped = {}
    predicted = decisions.predicted_class.copy()
    for row, (position, of_pair) in enumerate(zip(decisions.positions.tolist(), by_pair, strict=True)):
        if of_pair.skipped:
            skipped[position] = of_pair.skipped
            if not of_pair.claims:
                predicted[row] = ENTAILMENT
    return evolve(decisions, predicted_class=predicted, skipped=skipped)


def _without(features: Features, left_out: Sequence[str]) -> Features:
    for name in left_out:
        if name not in features.columns:
            raise InputError(f"there is no feature {name!r} to leave out. {suggestion(name, features.columns)}")
    kept = [place for place, name in enumerate(features.columns) if name not in left_out]
    if not kept:
        raise InputError("the system leaves out every feature, so its decider has nothing to read.")
    names = [features.columns[place] for place in kept]
    return Features(features[:, kept], names, [features.scorers[place] for place in kept])


def scored_rows(features: Features) -> Bools:
    """Whether each pair has every feature."""
    has_gap: Bools = np.isnan(features[:]).any(axis=1)
    return ~has_gap


def _no_decisions(selection: Selection, runtime: Runtime, tallies: Counter[str]) -> Decisions:
    positions = selection.positions[:0]
    failed = failed_positions(selection.positions, positions, runtime)
    predicted = np.empty(0, dtype=np.int8)
    return Decisions(selection.side, positions, np.empty(0), predicted, tallies=tallies, failed_positions=failed)


def _with_contradictions(predicted: Ints, scorer: FittedScorer, scores: Features) -> Ints:
    """Two-way decisions, in which a no becomes a contradiction where the scorer finds that the likeliest class."""
    classes = scorer.column_roles(scores).classes
    if not classes:
        return predicted
    likeliest = np.argmax([scores[column] for column in classes], axis=0)
    kind_of_no = np.where(likeliest == ENTAILMENT, NEUTRAL, likeliest)
    return np.where(predicted == ENTAILMENT, ENTAILMENT, kind_of_no)


def tally_notes(tallies: Counter[str]) -> list[str]:
    notes = []
    for sentence, number in tallies.items():
        if number:
            notes.append(sentence.replace(_NUMBER, counted(number, "pair"), 1) + ".")
    return notes


def notes_of(decisions: Decisions) -> list[str]:
    notes = tally_notes(decisions.tallies)
    if decisions.failed:
        notes.append(f"{counted(decisions.failed, 'pair')} could not be scored. Each counts as a no.")
    return notes
