"""The files of a run's folder besides its record: the test side and the decisions. None of them is a pickle.

Every run has `strings.json.gz` and `arrays.npz`, and it has only those of the others that it needs.
"""

import gzip
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from rteframe._base.arrays import Ints
from rteframe._contracts import Skipped
from rteframe._data.classes import from_labels
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions, Finding, Findings, Quote, SkippedParts
from rteframe._data.gold import Gold
from rteframe._data.layout import Items, Layout, Listing, Task
from rteframe._data.sentences import Documents, SentenceTable
from rteframe._data.side import Side

_STRINGS = "strings.json.gz"
_ARRAYS = "arrays.npz"
_CLASSES = "classes.npz"
_DOCUMENTS = "documents.json"
_UNITS = "units.json"
_COLUMNS = "columns.json.gz"
_CLAIMS = "claims.json.gz"
_SKIPPED = "skipped.json.gz"
_FAILED = "failed.npy"
_FOLDS = "folds.npy"
_PROBABILITIES = "probabilities.npy"
REQUIRED_FILES = (_STRINGS, _ARRAYS)
OPTIONAL_FILES = (_CLASSES, _DOCUMENTS, _UNITS, _COLUMNS, _CLAIMS, _SKIPPED, _FAILED, _FOLDS, _PROBABILITIES)
# Higher levels take several times as long and save little on scores.
_COMPRESSION = 1


def write_files(folder: Path, decisions: Decisions, columns: Columns) -> None:
    side = decisions.side
    _write_json(folder / _STRINGS, _strings(side.layout))
    _write_arrays(folder / _ARRAYS, _arrays(decisions))
    if side.classes == 3 and side.gold.contradiction is not None:
        classes = {"contradiction": side.gold.contradiction, "predicted": decisions.predicted_class}
        _write_arrays(folder / _CLASSES, classes)
    if side.documents:
        _write_json(folder / _DOCUMENTS, side.documents)
    if side.units is not None:
        _write_json(folder / _UNITS, {"column": side.unit_column, "units": side.units.tolist()})
    if columns:
        _write_json(folder / _COLUMNS, columns)
    if decisions.findings is not None:
        _write_json(folder / _CLAIMS, _packed_findings(decisions.findings))
    if decisions.skipped:
        _write_json(folder / _SKIPPED, decisions.skipped)
    if decisions.failed_positions is not None:
        np.save(folder / _FAILED, decisions.failed_positions)
    if decisions.folds is not None:
        np.save(folder / _FOLDS, decisions.folds.astype(np.int32))
    if decisions.probabilities is not None:
        np.save(folder / _PROBABILITIES, decisions.probabilities)


def _strings(layout: Layout) -> dict[str, Any]:
    strings: dict[str, Any] = {
        "sentences": layout.table.raws,
        "groups": layout.group_names,
        "text_ids": layout.texts.ids,
        "hypothesis_ids": layout.hypotheses.ids,
    }
    if layout.listing:
        strings["pair_ids"] = layout.listing.ids
        strings["meta"] = layout.listing.meta
    if layout.questions:
        strings["questions"] = layout.questions
    return strings


def _arrays(decisions: Decisions) -> dict[str, Any]:
    layout = decisions.side.layout
    arrays: dict[str, Any] = {
        "positive": decisions.side.gold.positive,
        "unlabelled": decisions.side.gold.unlabelled,
        "confidences": decisions.confidences,
        "decisions": decisions.says_yes,
        # The steps between positions compress far better than the positions do.
        "position_steps": np.diff(decisions.positions, prepend=0),
        "text_sentence": layout.texts.sentence,
        "text_group": layout.texts.group,
        "hypothesis_sentence": layout.hypotheses.sentence,
        "hypothesis_group": layout.hypotheses.group,
    }
    if layout.listing:
        arrays["pair_text"] = layout.listing.text
        arrays["pair_hypothesis"] = layout.listing.hypothesis
    return arrays


def _packed_findings(findings: Findings) -> dict[str, Any]:
    """Each string is given as its number in a list, so that a sentence which many pairs share is stored once."""
    numbers: dict[str, int] = {}

    def number(string: str) -> int:
        return numbers.setdefault(string, len(numbers))

    def packed(finding: Finding) -> list[Any]:
        claim = number(finding.claim)
        evidence = [(quote.document, number(quote.sentence), quote.start) for quote in finding.evidence]
        return [claim, finding.confidence, finding.verdict, evidence, finding.start, finding.checked_as]

    pairs = {position: [packed(finding) for finding in found] for position, found in findings.items()}
    return {"pairs": pairs, "strings": list(numbers)}


def _write_json(file: Path, value: Any) -> None:
    content = json.dumps(value).encode()
    if file.suffix == ".gz":
        content = gzip.compress(content, _COMPRESSION, mtime=0)
    file.write_bytes(content)


def _write_arrays(file: Path, arrays: dict[str, Any]) -> None:
    """As `np.savez_compressed`, which offers no choice of level."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_side(folder: Path, task: Task, name: str) -> Side:
    strings = _read_json(folder / _STRINGS)
    sentences = strings["sentences"]
    if (folder / _DOCUMENTS).exists():
        for row, lengths in _read_json(folder / _DOCUMENTS).items():
            sentences[int(row)] = _documents(sentences[int(row)], lengths)

    with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:
        texts = Items(strings["text_ids"], arrays["text_sentence"], arrays["text_group"])
        hypotheses = Items(strings["hypothesis_ids"], arrays["hypothesis_sentence"], arrays["hypothesis_group"])
        listing = None
        if "pair_text" in arrays:
            listing = Listing(
                text=arrays["pair_text"],
                hypothesis=arrays["pair_hypothesis"],
                ids=strings["pair_ids"],
                meta=strings["meta"],
                questions=strings.get("questions"),
            )
        gold = Gold(arrays["positive"], arrays["unlabelled"], blind=False)
    side = Side(Layout(task, SentenceTable(sentences), strings["groups"], texts, hypotheses, listing), gold, name)

    if (folder / _CLASSES).exists():
        contradictions = _read_array(folder / _CLASSES, "contradiction")
        side = evolve(side, gold=gold._replace(contradiction=contradictions), classes=3)
    if (folder / _UNITS).exists():
        units = _read_json(folder / _UNITS)
        side = evolve(side, units=np.array(units["units"], dtype=np.int64), unit_column=units["column"])
    return side


def _documents(joined: str, lengths: list[int]) -> Documents:
    """The documents that were joined into one text, with one character between each and the next."""
    documents = []
    start = 0
    for length in lengths:
        documents.append(joined[start : start + length])
        start += length + 1
    return Documents.of(documents)


def read_bare_decisions(folder: Path, side: Side, ranked: bool) -> Decisions:
    """Only the decisions, with their confidences if they are to be `ranked`."""
    with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:
        says_yes = arrays["decisions"]
        positions = np.arange(len(side)) if len(says_yes) == len(side) else np.cumsum(arrays["position_steps"])
        confidences = arrays["confidences"] if ranked else says_yes.astype(float)
    if side.classes == 3:
        predicted_class = from_labels(_read_array(folder / _CLASSES, "predicted"), 3)
    else:
        predicted_class = from_labels(says_yes, 2)
    return Decisions(side, positions, confidences, predicted_class, ranked=ranked)


def read_decisions(folder: Path, side: Side, ranked: bool) -> Decisions:
    """The decisions, with all that is stored of them."""
    return evolve(
        read_bare_decisions(folder, side, ranked=True),
        ranked=ranked,
        failed_positions=_optional_array(folder / _FAILED),
        folds=_optional_array(folder / _FOLDS),
        probabilities=_optional_array(folder / _PROBABILITIES),
        findings=read_findings(folder),
        skipped=_read_skipped(folder),
    )


def read_columns(folder: Path) -> Columns:
    return _read_json(folder / _COLUMNS) if (folder / _COLUMNS).exists() else {}


def read_findings(folder: Path) -> Findings | None:
    if not (folder / _CLAIMS).exists():
        return None
    stored = _read_json(folder / _CLAIMS)
    strings = stored["strings"]

    def unpacked(packed: list[Any]) -> Finding:
        claim, confidence, verdict, evidence, *optional = packed
        quotes = [Quote(document, strings[words], *start) for document, words, *start in evidence]
        return Finding(strings[claim], confidence, verdict, quotes, *optional)

    return {int(position): [unpacked(each) for each in found] for position, found in stored["pairs"].items()}


def _read_skipped(folder: Path) -> SkippedParts:
    stored = _read_json(folder / _SKIPPED) if (folder / _SKIPPED).exists() else {}
    return {int(position): [Skipped(*part) for part in parts] for position, parts in stored.items()}


def _read_json(file: Path) -> Any:
    content = file.read_bytes()
    return json.loads(gzip.decompress(content) if file.suffix == ".gz" else content)


def _read_array(file: Path, name: str) -> Ints:
    with np.load(file, allow_pickle=False) as arrays:
        return np.asarray(arrays[name])


def _optional_array(file: Path) -> NDArray[Any] | None:
    return np.load(file, allow_pickle=False) if file.exists() else None
