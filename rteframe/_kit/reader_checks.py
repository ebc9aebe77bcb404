"""The reader's contract."""

import tempfile
from contextlib import suppress
from pathlib import Path

from rteframe._base.errors import InputError, PluginError
from rteframe._data.reading import read_with
from rteframe._data.records import Pair
from rteframe._kit.suite import CheckFailedError, CheckSkippedError, Suite
from rteframe._parts.part import Part

_BAD_FILES = {
    "an empty file": b"",
    "binary data": bytes(range(256)),
    "a line of prose": b"Dear reader, this is no dataset.\n",
}


class ReaderChecks(Suite):
    def __init__(self, part: Part, sample: Path | None) -> None:
        super().__init__(part)
        self._sample = sample

    def _sample_path(self) -> Path:
        if self._sample is None:
            raise CheckSkippedError("give it a file to read with --sample")
        return self._sample

    def _pairs(self) -> list[Pair]:
        return list(read_with(self.part, self._sample_path()))

    def check_shape(self) -> None:
        self._pairs()

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        if self._pairs() != self._pairs():
            raise CheckFailedError(f"{self._sample} gave other pairs the second time.")

    def _detect(self, path: Path) -> object:
        detect = self.part.tags.detect
        with self.part.guard("in detect"):
            return detect(path) if detect else None

    def check_detects_its_format(self) -> None:
        if self.part.tags.detect is None:
            raise CheckSkippedError("it has no detect(), so it is used only when --reader names it")
        sample = self._sample_path()
        if not self._detect(sample):
            raise CheckFailedError(f"detect() does not claim {sample}.")

    def check_bad_input(self) -> None:
        suffix = self._sample.suffix if self._sample else ".txt"
        with tempfile.TemporaryDirectory() as folder:
            for description, path in _write_bad_inputs(Path(folder), suffix).items():
                try:
                    self._detect(path)
                    with suppress(InputError):
                        read_with(self.part, path)
                except PluginError as error:
                    raise CheckFailedError(
                        f"on {description}: {error}. Raise rteframe.InputError, and say what is wrong."
                    ) from error


def _write_bad_inputs(folder: Path, suffix: str) -> dict[str, Path]:
    empty_folder = folder / "folder"
    empty_folder.mkdir()
    inputs = {"an empty folder": empty_folder}
    for number, (description, content) in enumerate(_BAD_FILES.items()):
        inputs[description] = folder / f"{number}{suffix}"
        inputs[description].write_bytes(content)
    return inputs
