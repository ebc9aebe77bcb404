"""Reading a run's folder in format 1: run.json, strings.json.gz and arrays.npz. Nothing in it is a pickle.

This reader is frozen: stores of every release open through it. What is added to a run is optional.
"""

import gzip
import io
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from rteframe._data.building import Gold
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Items, Layout, Listing
from rteframe._data.sentences import SentenceTable
from rteframe._data.side import Side
from rteframe._store.record import Record

RECORD, STRINGS, ARRAYS = "run.json", "strings.json.gz", "arrays.npz"
_FIGURES = {"accuracy", "precision", "recall", "f1", "average_precision"}
_TYPES: dict[str, type] = {"test": dict, "decider": dict, "notes": list}
_TYPES |= dict.fromkeys(["id", "name", "signature", "table", "task", "protocol", "created"], str)


def checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def read_record(stored: dict[str, Any], folder: Path) -> Record:
    """Keys that a later release added are passed over, and those that an earlier one lacked get their defaults."""
    record = Record(**{key: stored[key] for key in Record.__annotations__ if key in stored})
    for key, kind in _TYPES.items():
        if not isinstance(getattr(record, key), kind):
            raise ValueError(f"its {key} is no {kind.__name__}")
    complete = all(figures.keys() >= _FIGURES for figures in [record.metrics, *record.groups.values()])
    if not (complete and record.groups.keys() <= record.group_sizes.keys() and {"name", "pairs"} <= record.test.keys()):
        raise ValueError("figures are missing")
    for name in (STRINGS, ARRAYS):
        if checksum(folder / name) != stored["checksums"][name]:
            raise ValueError(f"{name} has changed")
    return record


def read_decisions(record: Record, folder: Path) -> Decisions:
    strings = json.loads(gzip.decompress((folder / STRINGS).read_bytes()))
    with np.load(io.BytesIO((folder / ARRAYS).read_bytes()), allow_pickle=False) as archive:
        arrays = dict(archive)
    texts, hypotheses = (
        Items(strings[f"{role}_ids"], arrays[f"{role}_sentence"], arrays[f"{role}_group"])
        for role in ("text", "hypothesis")
    )
    listing = None
    if "pair_text" in arrays:
        listing = Listing(arrays["pair_text"], arrays["pair_hypothesis"], strings["pair_ids"], strings["meta"])
    layout = Layout(record.task, SentenceTable(strings["sentences"]), strings["groups"], texts, hypotheses, listing)
    side = Side(layout, Gold(arrays["positive"], arrays["unlabelled"], False), record.test["name"])
    ranked = record.metrics["average_precision"] is not None
    return Decisions(side, np.cumsum(arrays["position_steps"]), arrays["confidences"], arrays["decisions"], ranked)
