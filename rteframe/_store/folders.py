"""Writing a run's folder, and opening one."""

import gzip
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict, evolve

from rteframe._base.errors import InputError
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.side import Side
from rteframe._files.writing import PathEnding, json_text
from rteframe._store import extras, format1
from rteframe._store.format1 import ARRAYS, RECORD, STRINGS
from rteframe._store.record import Result

FORMAT = 1
# Higher levels take several times as long and save little on scores.
_COMPRESSION = 1


class UnreadableRunError(InputError):
    pass


def write_run(result: Result, folder: Path) -> None:
    decisions = result.decisions
    layout, gold = decisions.side.layout, decisions.side.gold
    strings: dict[str, Any] = {"sentences": layout.table.raws, "groups": layout.group_names}
    arrays: dict[str, Any] = {"positive": gold.positive, "unlabelled": gold.unlabelled}
    arrays |= {"confidences": decisions.confidences, "decisions": decisions.predicted}
    arrays["position_steps"] = np.diff(decisions.positions, prepend=0)
    for role, items in (("text", layout.texts), ("hypothesis", layout.hypotheses)):
        strings[f"{role}_ids"] = items.ids
        arrays |= {f"{role}_sentence": items.sentence, f"{role}_group": items.group}
    if layout.listing:
        strings |= {"pair_ids": layout.listing.ids, "meta": layout.listing.meta}
        arrays |= {"pair_text": layout.listing.text, "pair_hypothesis": layout.listing.hypothesis}
    (folder / STRINGS).write_bytes(gzip.compress(json.dumps(strings).encode(), _COMPRESSION, mtime=0))
    with zipfile.ZipFile(folder / ARRAYS, "w", zipfile.ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    extras.write(decisions, result.columns(), folder)
    checksums = {file.name: format1.checksum(file) for file in sorted(folder.iterdir())}
    stored = {"format": FORMAT, **asdict(result.record, recurse=False), "checksums": checksums}
    (folder / RECORD).write_text(json_text(stored, 1) + "\n", encoding="utf-8")


def read_run(folder: Path) -> Result:
    """The run in a folder. Its files are checked now, and unpacked when first needed."""
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        if stored["format"] > FORMAT:
            raise UnreadableRunError(
                f"{folder} was stored in format {stored['format']}, and this rteframe reads up to {FORMAT}. "
                "Upgrade rteframe to open it."
            )
        record = format1.read_record(stored, folder)
        for name in extras.FILES & stored["checksums"].keys():
            if format1.checksum(folder / name) != stored["checksums"][name]:
                raise ValueError(f"{name} has changed")
        training = ((record.recipe or {}).get("data") or {}).get("train")
    except PermissionError as error:
        raise UnreadableRunError(f"the run folder {folder} cannot be read: permission denied.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"{RECORD} lacks {error}" if isinstance(error, KeyError) else str(error)
        raise UnreadableRunError(f"the run folder {folder} is damaged ({reason}).") from error

    @_still_there(folder)
    def load() -> Decisions:
        return extras.read(evolve(format1.read_decisions(record, folder), ranked=record.ranked), folder)

    @_still_there(folder)
    def load_on(side: Side, ranked: bool) -> Decisions:
        with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
            predicted = arrays["decisions"]
            positions = np.arange(len(side)) if len(predicted) == len(side) else np.cumsum(arrays["position_steps"])
            confidences = arrays["confidences"] if ranked else predicted.astype(float)
        classes = extras.read_predicted_classes(folder) if side.classes == 3 else None
        return Decisions(side, positions, confidences, predicted, ranked and record.ranked, predicted_classes=classes)

    @_still_there(folder)
    def load_columns() -> Columns:
        return extras.read_columns(folder)

    @_still_there(folder)
    def load_findings() -> Findings | None:
        return extras.read_findings(folder)

    inputs = [folder, *filter(None, [training]), *record.inputs, PathEnding(record.test["name"])]
    return Result(record, load, inputs, load_on, load_columns, load_findings)


@contextmanager
def _still_there(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnreadableRunError(f"the run folder {folder} was removed or replaced while in use.") from error
