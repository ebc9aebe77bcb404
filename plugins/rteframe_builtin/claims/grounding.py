"""Scorers that weigh word evidence, and a model's verdict where they have one, into each claim's support."""

import zlib
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import InnerScorer, InputError, Pairs, Sentence, warn
from rteframe_builtin.arrays import Bools, Floats, ratio
from rteframe_builtin.claims.calibration import Calibration, Sample, fit_calibration, shipped
from rteframe_builtin.claims.cases import DEFAULT_PICKS, Cases
from rteframe_builtin.claims.features import claim_features
from rteframe_builtin.claims.scorer import SCORE, ClaimScorer

_FEWEST_OF_A_CLASS = 10
# The penalty for leaving the shipped weights, which is divided by the number of labelled answers.
_PENALTY = 2.0


def _shipped_version() -> str:
    return f"weights-{zlib.crc32(repr((shipped('words'), shipped('model'))).encode()):08x}"


@define
class WordEvidence:
    """How far the text has the hypothesis's words, numbers and names, from 0 to 1. It needs no model or training.

    The hypothesis is one claim. For an answer of several sentences, use `grounding`, which checks each.
    """

    libraries: ClassVar[tuple[str, ...]] = ClaimScorer.libraries
    pairs_per_call: ClassVar[int] = ClaimScorer.pairs_per_call
    gives_probabilities: ClassVar[bool] = True

    language: str = "english"

    def identity(self) -> str:
        return _shipped_version()

    def score(self, pairs: Pairs) -> Floats:
        cases = Cases.of_single_claims(pairs, DEFAULT_PICKS, self.language)
        support = np.zeros(len(pairs))
        support[cases.rows] = shipped("words").support(claim_features(cases, self.language, {}), cases.rows)
        support[cases.rows[~cases.has_evidence]] = 0
        return support

    def explain(self, text: Sentence, hypothesis: Sentence, pairs: Pairs) -> str:
        cases = Cases.of_single_claims(pairs, DEFAULT_PICKS, self.language).cases
        lacking = [term for case in cases for term in sorted(case.new_terms)]
        return f"the text lacks {', '.join(lacking)}" if lacking else ""


@define
class Grounding(ClaimScorer):
    """An answer's support from 0 to 1, by weights that ship with rteframe. It needs no training data.

    Each claim is judged on word evidence and, where `scorer` names one, by an NLI model. The weakest claim decides,
    after a correction for how many there are. `k` is the most picks of evidence for a claim.
    """

    gives_probabilities: ClassVar[bool] = True

    scorer: InnerScorer | None = None
    k: int = field(default=DEFAULT_PICKS, validator=validators.ge(1))
    language: str = "english"

    def identity(self) -> str:
        return _shipped_version()

    @property
    def _shipped(self) -> Calibration:
        return shipped("words" if self.scorer is None else "model")

    @property
    def _calibration(self) -> Calibration:
        if self.scorer is not None and not self.class_columns:
            raise InputError(
                "grounding's weights are for an NLI model, and scorer= does not name one. "
                "Use claims:scorer=... for its own verdicts, or learned-grounding:scorer=... to fit weights for it."
            )
        return self._shipped

    def _model_scores(self, cases: Cases) -> dict[str, Floats]:
        return {} if self.scorer is None else self._inner_scores(cases, self.scorer)

    def _features(self, cases: Cases, given: dict[str, Floats]) -> dict[str, Floats]:
        if self.scorer is None:
            model = {}
        elif self.class_columns:
            model = {name: given[name] for name in ("entailment", "contradiction")}
        else:
            model = {"entailment": next(values for name, values in given.items() if name not in self.tallies)}
        return claim_features(cases, self.language, model)

    def _claim_scores(self, cases: Cases) -> dict[str, Floats]:
        calibration = self._calibration
        given = self._model_scores(cases)
        support = calibration.support(self._features(cases, given), cases.rows)
        support[~cases.has_evidence] = 0
        tallies = {name: values for name, values in given.items() if name in self.tallies}
        if not self.class_columns:
            return {SCORE: support, **tallies}
        # The model says what kind of "no" the rest is.
        contradiction = (1 - support) * ratio(given["contradiction"], given["contradiction"] + given["neutral"])
        return {
            "entailment": support,
            "neutral": 1 - support - contradiction,
            "contradiction": contradiction,
            **tallies,
        }


@define
class LearnedGrounding(Grounding):
    """As `grounding`, with its weights fitted to your labelled answers.

    Fitting starts from the shipped weights, and moves further from them the more labels there are. `scorer` may be any
    scorer that gives probabilities, such as a judge.
    """

    # It learns about a dozen numbers.
    inner_folds: ClassVar[int] = 0

    _learned: Calibration | None = field(default=None, init=False, repr=False)

    @property
    def _calibration(self) -> Calibration:
        return self._learned or self._shipped

    def fit(self, pairs: Pairs, labels: Bools) -> None:
        if self.scorer is not None and not getattr(self.scorer, "gives_probabilities", self.class_columns):
            raise InputError("learned-grounding: scorer= must give probabilities, as nli and llm do.")
        sample = self._sample(pairs, np.asarray(labels, dtype=bool))
        _, answer_labels = sample.groups()
        self._learned = None
        if np.bincount(answer_labels, minlength=2).min() < _FEWEST_OF_A_CLASS:
            warn(f"learned-grounding keeps the shipped weights: it needs {_FEWEST_OF_A_CLASS} answers of each class.")
        else:
            self._learned = fit_calibration([sample], self._shipped.weights, _PENALTY / len(answer_labels))

    def _sample(self, pairs: Pairs, labels: Bools) -> Sample:
        """The claims of the training answers that have evidence and could be scored, a batch at a time."""
        batches, rows = [], []
        for start in range(0, len(pairs), self.pairs_per_call):
            batch = pairs.take(np.arange(start, min(start + self.pairs_per_call, len(pairs))))
            cases = Cases.of_answers(batch, self.k, self.language)
            features = self._features(cases, self._model_scores(cases))
            has_failed = np.isnan(list(features.values())).any(axis=0)
            is_usable = cases.has_evidence & ~np.isin(cases.rows, cases.rows[has_failed])
            batches.append({name: values[is_usable] for name, values in features.items()})
            rows.append(start + cases.rows[is_usable])
        answers = np.concatenate(rows)
        features = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        return Sample(features, answers, labels[answers])

    def get_state(self) -> dict[str, Any]:
        return self._learned._asdict() if self._learned else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self._learned = Calibration(**state) if state else None
