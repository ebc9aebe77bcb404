"""The decider's contract."""

from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.errors import PluginError
from rteframe._data.classes import ENTAILMENT
from rteframe._data.layout import Task
from rteframe._data.pairs import Features
from rteframe._data.sentences import View
from rteframe._kit import samples
from rteframe._kit.suite import CheckFailedError, CheckWarningError, Suite, expect_same
from rteframe._parts.part import Part
from rteframe._systems.decider_calls import call_decider, summary_of

_TRAINING = [0.9, 0.1, 0.8, 0.3, 0.7, 0.2, 0.45, 0.55, 0.95, 0.0]
_ASKED = [0.05, 0.25, 0.4, 0.5, 0.6, 0.75, 0.85, 1.0, -1.0, 2.0]


def _features(scores: list[float]) -> Features:
    return Features(np.array(scores)[:, None], ["score"])


class DeciderChecks(Suite):
    def __init__(self, part: Part, view: View) -> None:
        super().__init__(part)
        self._view = view

    def _fit(self, decider: Any, scores: list[float], task: Task = "pairs") -> Any:
        selection = samples.selection_of(samples.ORDINARY, task)
        with self.part.guard(f"in fit, on one column of {scores}"):
            decider.fit(_features(scores), selection.labels(2), selection.pairs(self._view))
        return decider

    def _answers(
        self, decider: Any, rows: list[int] | None = None, group: str | None = None, task: Task = "pairs"
    ) -> list[Any]:
        rows = list(range(len(_ASKED))) if rows is None else rows
        selection = samples.selection_of([(*row, None, group) for row in samples.ORDINARY], task)
        pairs = evolve(selection, positions=np.array(rows)).pairs(self._view)
        scores = [_ASKED[row] for row in rows]
        try:
            confidences, decisions = call_decider(self.part, decider, _features(scores), pairs)
        except PluginError as error:
            raise CheckFailedError(f"{error} The input was one column of {scores}.") from error
        return list(zip(confidences.round(9).tolist(), (decisions == ENTAILMENT).tolist(), strict=True))

    @cached_property
    def _decider(self) -> Any:
        return self._fit(self.part.create(), _TRAINING)

    def _expect_usual(self, answers: list[Any], when: str) -> None:
        expect_same(_ASKED, self._answers(self._decider), answers, when)

    def check_shape(self) -> None:
        self._answers(self._decider)
        summary_of(self.part, self._decider)

    def check_search_task(self) -> None:
        self.needs("shape")
        self._answers(self._fit(self.part.create(), _TRAINING, "search"), group="a new topic", task="search")

    def check_constant_feature(self) -> None:
        self.needs("shape")
        self._answers(self._fit(self.part.create(), [0.5] * len(_TRAINING)))

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        self._expect_usual(self._answers(self._fit(self.part.create(), _TRAINING)), "when made anew")

    def check_batch(self) -> None:
        self.needs_repeatability()
        self._expect_usual([self._answers(self._decider, [row])[0] for row in range(len(_ASKED))], "on its own")

    def check_refit(self) -> None:
        self.needs_repeatability()
        used = self._fit(self.part.create(), [5 * score + 3 for score in _TRAINING])
        self._expect_usual(self._answers(self._fit(used, _TRAINING)), "after other data. A fit must forget the last")

    def check_worker(self) -> None:
        self.needs("shape")
        self._answers(self.sent_to_worker(self._decider))

    def check_save(self) -> None:
        self.needs_repeatability()
        loaded = self.saved_and_loaded(self.part.create, lambda decider: self._fit(decider, _TRAINING))
        self._expect_usual(self._answers(loaded), "after being saved and loaded")

    def check_direction(self) -> None:
        self.needs("shape")
        low, high = self._answers(self._decider, [0, 7])
        if high[0] < low[0]:
            raise CheckWarningError(
                f"positives had the higher scores in training, yet a score of {_ASKED[7]} gets confidence "
                f"{high[0]} and {_ASKED[0]} gets {low[0]}. A higher confidence should mean more likely entailed."
            )
