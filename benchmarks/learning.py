"""Inputs for the presets that learn words."""

import os
import re
import zlib
from pathlib import Path

# One word in this many is respelt in each copy.
_RESPELT = 4


def _respelt(sentence: str, copy: int) -> str:
    """The sentence with new words, the same on both sides of a pair, so that the vocabulary grows with the data."""

    def word(found: re.Match[str]) -> str:
        return found[0] if zlib.crc32(f"{found[0].lower()} {copy}".encode()) % _RESPELT else f"{found[0]}x{copy}"

    return f"{re.sub(r'[A-Za-z]+', word, sentence)} {copy}" if copy else sentence


def sick(folder: Path, scale: int) -> list[str]:
    paths = []
    for name in ("SICK_train.txt", "SICK_test_annotated.txt"):
        header, *lines = Path(os.environ["RTEFRAME_SAMPLES"], "sick", name).read_text(encoding="utf-8").splitlines()
        rows = [
            "\t".join([f"{key}.{copy}", _respelt(text, copy), _respelt(hypothesis, copy), *rest])
            for copy in range(scale)
            for key, text, hypothesis, *rest in (line.split("\t") for line in lines)
        ]
        (folder / name).write_text("\n".join([header, *rows]), encoding="utf-8")
        paths.append(str(folder / name))
    return paths
