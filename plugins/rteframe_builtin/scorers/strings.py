"""The ten measures together, on whole sentences and on the best partial match."""

from typing import Literal

import numpy as np
from attrs import define

from rteframe import Pairs
from rteframe_builtin.arrays import Floats
from rteframe_builtin.scorers.measures import MEASURES
from rteframe_builtin.scorers.measures.characters import EditMeasure
from rteframe_builtin.scorers.measures.measure import Measure, apply


@define
class Strings:
    """All ten string measures, a column each.

    `unit=token` makes `levenshtein` and `jaro-winkler` work on whole tokens. `without` leaves measures out.
    """

    unit: Literal["character", "token"] = "character"
    without: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        if not set(self.without) < MEASURES.keys():
            raise ValueError(f"without= takes some, but not all, of: {', '.join(MEASURES)}.")

    @property
    def columns(self) -> list[str]:
        return list(self._measures())

    def _measures(self) -> dict[str, Measure]:
        measures: dict[str, Measure] = {}
        for name, kind in MEASURES.items():
            if name not in self.without:
                measures[name] = kind(self.unit) if issubclass(kind, EditMeasure) else kind()
        return measures

    def score(self, pairs: Pairs) -> Floats:
        return apply(list(self._measures().values()), pairs, slide=False)


class Partial(Strings):
    """The ten measures and their mean, on the best window.

    A window of as many tokens as the shorter side has slides over the longer side, and the first with the
    highest sum of the measures is kept. The options are those of `strings`.
    """

    @property
    def columns(self) -> list[str]:
        return [*self._measures(), "mean"]

    def score(self, pairs: Pairs) -> Floats:
        best = apply(list(self._measures().values()), pairs, slide=True)
        return np.column_stack([best, best.mean(axis=1)])
