"""The contracts of normalisers, expanders, retrievers and readers."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError, PluginError
from rteframe._data.building import Pair
from rteframe._data.reading import read_with
from rteframe._kit import samples
from rteframe._kit.suite import BrokenError, NotApplicableError, Suite, expect_same
from rteframe._parts.part import Part
from rteframe._systems.retrieval import retrieve_checked

_WORDS = ["ferry", "melt", "dog", "mine", "be", "buy"]
_BAD_FILES = {
    "an empty file": b"",
    "binary data": bytes(range(256)),
    "a line of prose": b"Dear reader, this is no dataset.\n",
}


def _strings(rows: Sequence[Sequence[Any]]) -> list[str]:
    return [string for row in rows for string in row[:2]]


class TermChecks(Suite):
    """A normaliser and an expander each turn one string into several."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._inputs = _WORDS if part.entry.kind == "expander" else _strings(samples.ORDINARY)

    def _terms(self, inputs: Sequence[str], instance: Any = None) -> list[list[str]]:
        function = self.part.main(self.part.instance if instance is None else instance)
        return [
            (sorted if self.part.entry.kind == "expander" else list)(self.part.terms(function, each)) for each in inputs
        ]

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


class RetrieverChecks(Suite):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._hypotheses = [row[1] for row in samples.ORDINARY]

    def _places(self, rows: Sequence[Sequence[Any]], asked: slice = slice(None)) -> list[list[int]]:
        pairs = samples.selection_of(rows).pairs(self.part.view)
        try:
            return [places.tolist() for places in retrieve_checked(self.part, pairs.texts, pairs.hypotheses[asked])]
        except PluginError as error:
            raise BrokenError(f"{error} The texts and hypotheses were {[row[:2] for row in rows]}.") from error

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


class ReaderChecks(Suite):
    def __init__(self, part: Part, sample: Path | None) -> None:
        super().__init__(part)
        self._sample = sample

    def _sample_path(self) -> Path:
        if self._sample is None:
            raise NotApplicableError("give it a file to read with --sample")
        return self._sample

    def _pairs(self) -> list[Pair]:
        return list(read_with(self.part, self._sample_path()))

    def check_shape(self) -> None:
        self._pairs()

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        if self._pairs() != self._pairs():
            raise BrokenError(f"{self._sample} gave other pairs the second time.")

    def check_detects_its_format(self) -> None:
        if not hasattr(self.part.instance, "detect"):
            raise NotApplicableError("it has no detect(), so it is used only when --reader names it")
        sample = self._sample_path()
        with self.part.guard("in detect"):
            claimed = self.part.instance.detect(sample)
        if not claimed:
            raise BrokenError(f"detect() does not claim {sample}.")

    def check_bad_input(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            inputs = {"an empty folder": Path(folder, "folder")}
            inputs["an empty folder"].mkdir()
            for number, (described, content) in enumerate(_BAD_FILES.items()):
                inputs[described] = Path(folder, f"{number}{self._sample.suffix if self._sample else '.txt'}")
                inputs[described].write_bytes(content)
            for described, path in inputs.items():
                try:
                    with self.part.guard("in detect"):
                        getattr(self.part.instance, "detect", bool)(path)
                    with suppress(InputError):
                        read_with(self.part, path)
                except PluginError as error:
                    raise BrokenError(
                        f"on {described}: {error}. Raise rteframe.InputError, and say what is wrong."
                    ) from error
