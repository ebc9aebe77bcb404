"""The retriever's contract."""

from collections.abc import Sequence
from typing import Any

from rteframe._base.errors import PluginError
from rteframe._kit import samples
from rteframe._kit.suite import CheckFailedError, Suite, expect_same
from rteframe._parts.part import Part
from rteframe._systems.retrieval import retrieve_checked


class RetrieverChecks(Suite):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._hypotheses = [row[1] for row in samples.ORDINARY]

    def _places(self, rows: Sequence[Sequence[Any]], asked: slice = slice(None)) -> list[list[int]]:
        pairs = samples.selection_of(rows).pairs(self.part.view)
        try:
            return [places.tolist() for places in retrieve_checked(self.part, pairs.texts, pairs.hypotheses[asked])]
        except PluginError as error:
            raise CheckFailedError(f"{error} The texts and hypotheses were {[row[:2] for row in rows]}.") from error

    def check_shape(self) -> None:
        self._places(samples.ORDINARY)

    def check_empty_text(self) -> None:
        self.needs("shape")
        self._places(samples.EMPTY)
        self._places([("", "")])

    def check_non_latin_text(self) -> None:
        self.needs("shape")
        self._places(samples.NON_LATIN)

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        expect_same(self._hypotheses, self._places(samples.ORDINARY), self._places(samples.ORDINARY), "the second time")

    def check_batch(self) -> None:
        self.needs_repeatability()
        alone = [self._places(samples.ORDINARY, slice(row, row + 1))[0] for row in range(len(self._hypotheses))]
        expect_same(self._hypotheses, self._places(samples.ORDINARY), alone, "when asked alone")

    def check_worker(self) -> None:
        self.needs("shape")
        self.sent_to_worker(self.part.instance)
