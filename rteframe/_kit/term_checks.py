"""The contract of normalisers and expanders."""

from collections.abc import Sequence
from typing import Any

from rteframe._kit import samples
from rteframe._kit.suite import Suite, expect_same
from rteframe._parts.part import Part

_WORDS = ["ferry", "melt", "dog", "mine", "be", "buy"]


def _strings(rows: Sequence[Sequence[Any]]) -> list[str]:
    return [string for row in rows for string in row[:2]]


class TermChecks(Suite):
    """A normaliser and an expander each turn one string into several."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._inputs = _WORDS if part.entry.kind == "expander" else _strings(samples.ORDINARY)

    def _terms(self, inputs: Sequence[str], instance: Any = None) -> list[list[str]]:
        function = self.part.main(self.part.instance if instance is None else instance)
        results = [list(self.part.terms(function, each)) for each in inputs]
        if self.part.entry.kind == "expander":  # The order of related terms means nothing.
            return [sorted(terms) for terms in results]
        return results

    def check_shape(self) -> None:
        self._terms(self._inputs)

    def check_empty_text(self) -> None:
        self.needs("shape")
        self._terms(_strings(samples.EMPTY))

    def check_non_latin_text(self) -> None:
        self.needs("shape")
        self._terms([*_strings(samples.NON_LATIN), "猫", "паром"])

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        again = self._terms(self._inputs[::-1], self.part.create())[::-1]
        expect_same(self._inputs, self._terms(self._inputs), again, "when made anew and asked in another order")

    def check_worker(self) -> None:
        self.needs("shape")
        self._terms(self._inputs, self.sent_to_worker(self.part.instance))
