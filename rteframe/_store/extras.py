"""The optional files of a run's folder. A run has only those that it needs."""

import gzip
import json
from pathlib import Path

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.sentences import Documents
from rteframe._store import findings

_CLASSES, _DOCUMENTS, _COLUMNS = "classes.npz", "documents.json", "columns.json.gz"
_FAILED, _CLAIMS = "failed.npy", "claims.json.gz"
_FOLDS, _UNITS = "folds.npy", "units.json"
FILES = {_CLASSES, _DOCUMENTS, _COLUMNS, _FAILED, _CLAIMS, _FOLDS, _UNITS}


def write(decisions: Decisions, columns: Columns, folder: Path) -> None:
    side = decisions.side
    if decisions.predicted_classes is not None and side.gold.contradiction is not None:
        np.savez_compressed(
            folder / _CLASSES, contradiction=side.gold.contradiction, predicted=decisions.predicted_classes
        )
    if decisions.failed_positions is not None:
        np.save(folder / _FAILED, decisions.failed_positions)
    if documents := side.documents:
        (folder / _DOCUMENTS).write_text(json.dumps(documents))
    if columns:
        (folder / _COLUMNS).write_bytes(gzip.compress(json.dumps(columns).encode(), 1, mtime=0))
    if decisions.findings is not None:
        (folder / _CLAIMS).write_bytes(findings.pack(decisions.findings))
    if decisions.folds is not None:
        np.save(folder / _FOLDS, decisions.folds.astype(np.int32))
    if side.units is not None:
        (folder / _UNITS).write_text(json.dumps({"column": side.unit_column, "units": side.units.tolist()}))


def read_columns(folder: Path) -> Columns:
    return json.loads(gzip.decompress((folder / _COLUMNS).read_bytes())) if (folder / _COLUMNS).exists() else {}


def read_findings(folder: Path) -> Findings | None:
    return findings.unpack((folder / _CLAIMS).read_bytes()) if (folder / _CLAIMS).exists() else None


def read_predicted_classes(folder: Path) -> Ints:
    with np.load(folder / _CLASSES, allow_pickle=False) as arrays:
        return np.asarray(arrays["predicted"])


def read(decisions: Decisions, folder: Path) -> Decisions:
    """The decisions that format 1's own files give, with what these add."""
    side = decisions.side
    if (folder / _DOCUMENTS).exists():
        raws = side.layout.table.raws
        for row, lengths in json.loads((folder / _DOCUMENTS).read_bytes()).items():
            ends = (np.cumsum(np.add(lengths, 1), dtype=int) - 1).tolist()
            raws[int(row)] = Documents.of([raws[int(row)][end - n : end] for end, n in zip(ends, lengths, strict=True)])
    if (folder / _FAILED).exists():
        decisions = evolve(decisions, failed_positions=np.load(folder / _FAILED, allow_pickle=False))
    if (folder / _FOLDS).exists():
        decisions = evolve(decisions, folds=np.load(folder / _FOLDS, allow_pickle=False))
    if (folder / _UNITS).exists():
        stored = json.loads((folder / _UNITS).read_bytes())
        side = evolve(side, units=np.array(stored["units"], dtype=np.int64), unit_column=stored["column"])
        decisions = evolve(decisions, side=side)
    if (folder / _CLASSES).exists():
        with np.load(folder / _CLASSES, allow_pickle=False) as arrays:
            side = evolve(side, gold=side.gold._replace(contradiction=arrays["contradiction"]), classes=3)
            decisions = evolve(decisions, side=side, predicted_classes=arrays["predicted"])
    return evolve(decisions, findings=read_findings(folder))
