"""A run's folder, in format 1: run.json, strings.json.gz and arrays.npz. Nothing in it is a pickle."""

from __future__ import annotations

import gzip
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, cast

import numpy as np

from rteframe._base.errors import InputError
from rteframe._data.building import Gold
from rteframe._data.dataset import Dataset
from rteframe._data.layout import Items, Layout, Listing
from rteframe._data.sentences import SentenceTable
from rteframe._engine.evaluation import Outcome
from rteframe._files.writing import json_text
from rteframe._results.metrics import Judged
from rteframe._results.record import Record
from rteframe._results.run import Run
from rteframe._results.run_view import run_blocks

FORMAT = 1
_RECORD, _STRINGS, _ARRAYS = "run.json", "strings.json.gz", "arrays.npz"
# Higher levels take several times as long and save little on scores.
_COMPRESSION = 1


class DamagedRunError(InputError):
    pass


class NewerRunError(InputError):
    pass


def _checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def write_run(run: Run, folder: Path) -> None:
    judged = run._judged
    layout, gold, outcome = judged.dataset._layout, judged.dataset._gold, judged.outcome
    strings: dict[str, Any] = {"sentences": layout.table.raws, "groups": layout.group_names}
    arrays: dict[str, Any] = {"positive": gold.positive, "unlabelled": gold.unlabelled}
    arrays |= {"confidences": outcome.confidences, "decisions": outcome.decisions}
    arrays["position_steps"] = np.diff(outcome.positions, prepend=0)
    for role, items in (("text", layout.texts), ("hypothesis", layout.hypotheses)):
        strings[f"{role}_ids"] = items.ids
        arrays |= {f"{role}_sentence": items.sentence, f"{role}_group": items.group}
    if layout.listing:
        strings |= {"pair_ids": layout.listing.ids, "meta": layout.listing.meta}
        arrays |= {"pair_text": layout.listing.text, "pair_hypothesis": layout.listing.hypothesis}
    (folder / _STRINGS).write_bytes(gzip.compress(json.dumps(strings).encode(), _COMPRESSION, mtime=0))
    with zipfile.ZipFile(folder / _ARRAYS, "w", zipfile.ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    checksums = {name: _checksum(folder / name) for name in (_STRINGS, _ARRAYS)}
    stored = {"format": FORMAT, **run._record, "checksums": checksums}
    (folder / _RECORD).write_text(json_text(stored, 1) + "\n", encoding="utf-8")


def _read_judged(record: Record, packed_strings: bytes, packed_arrays: bytes) -> Judged:
    strings = json.loads(gzip.decompress(packed_strings))
    with np.load(io.BytesIO(packed_arrays), allow_pickle=False) as archive:
        arrays = dict(archive)
    texts, hypotheses = (
        Items(strings[f"{role}_ids"], arrays[f"{role}_sentence"], arrays[f"{role}_group"])
        for role in ("text", "hypothesis")
    )
    listing = None
    if "pair_text" in arrays:
        listing = Listing(arrays["pair_text"], arrays["pair_hypothesis"], strings["pair_ids"], strings["meta"])
    layout = Layout(record["task"], SentenceTable(strings["sentences"]), strings["groups"], texts, hypotheses, listing)
    dataset = Dataset(layout, Gold(arrays["positive"], arrays["unlabelled"], False))
    dataset.name = record["test"]["name"]
    return Judged(dataset, Outcome(np.cumsum(arrays["position_steps"]), arrays["confidences"], arrays["decisions"]))


def read_run(folder: Path) -> Run:
    """The run in a folder. Its files are checked now, and unpacked when first needed."""
    try:
        stored = json.loads((folder / _RECORD).read_bytes())
        if stored["format"] > FORMAT:
            raise NewerRunError(
                f"{folder} was stored in format {stored['format']}, and this rteframe reads up to {FORMAT}. "
                "Upgrade rteframe to open it."
            )
        record = cast(Record, {key: stored[key] for key in Record.__annotations__})
        # Showing the record reads nearly every field of it.
        list(run_blocks(record))
        "".join([record["id"], record["name"], record["table"], record["created"]])
        for name in (_STRINGS, _ARRAYS):
            if _checksum(folder / name) != stored["checksums"][name]:
                raise ValueError(f"{name} has changed")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"{_RECORD} lacks {error}" if isinstance(error, KeyError) else str(error)
        raise DamagedRunError(f"the run folder {folder} is damaged ({reason}).") from error

    def load() -> Judged:
        try:
            return _read_judged(record, (folder / _STRINGS).read_bytes(), (folder / _ARRAYS).read_bytes())
        except OSError as error:
            raise DamagedRunError(f"the run folder {folder} was removed or replaced while in use.") from error

    run = Run(record, load)
    run._inputs = [folder, *filter(None, [((record["recipe"] or {}).get("data") or {}).get("train")])]
    return run
