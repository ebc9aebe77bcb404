"""A fitted scorer, as the scorer that holds it sees it."""

from typing import Any

import numpy as np
from attrs import frozen

from rteframe._data.building import CLASSES
from rteframe._data.pairs import Features, Pairs
from rteframe._runtime.runtime import current_runtime
from rteframe._systems.scoring import FittedScorer


@frozen(eq=False)
class Held:
    """It keeps the `InnerScorer` protocol. Any other attribute is that of the scorer itself."""

    _scorer: FittedScorer

    def _scores(self, pairs: Pairs) -> Features:
        return self._scorer.with_columns(self._scorer.score(pairs.view(self._scorer.part.view), current_runtime()))

    def features(self, pairs: Pairs) -> Features:
        scores = self._scores(pairs)
        own, classes, _ = self._scorer.sorted_columns(scores)
        columns = [*classes, *own[bool(classes) :]]
        return Features(
            np.column_stack([scores[name] for name in columns]), [*CLASSES[: len(classes)], *columns[len(classes) :]]
        )

    def score(self, pairs: Pairs) -> Any:
        scores = self._scores(pairs)
        own = self._scorer.sorted_columns(scores)[0]
        return scores[own[0]] if len(own) == 1 else Features(np.column_stack([scores[name] for name in own]), own)

    def fit(self, *_: Any) -> None:
        """The core has done that."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._scorer.instance, name)
