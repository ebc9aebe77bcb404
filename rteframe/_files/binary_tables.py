"""Parquet and xlsx, whose libraries are extras."""

import io
import json
import warnings
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError, RteframeError, missing_extra
from rteframe._base.messages import describe_exception, listing
from rteframe._files.grid import Row, Table, build_table, find_header, is_blank
from rteframe._files.text import check_size, read_bytes

_PARQUET_BATCH = 256


def read_parquet(path: Path) -> Table:
    try:
        from pyarrow import parquet
    except ImportError as error:
        raise missing_extra("Reading Parquet", "parquet") from error
    try:
        with parquet.ParquetFile(path) as file:
            header = list(file.schema_arrow.names)
            rows: list[Any] = []
            unpacked = file.metadata.num_rows * len(header) * 8
            # A small file can unpack to any size, so the size is checked as it grows.
            for batch in file.iter_batches(_PARQUET_BATCH):
                check_size(path, unpacked := unpacked + batch.nbytes)
                rows.extend(zip(*(column.to_pylist() for column in batch.columns), strict=True))
            described = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            features = described.get("info", {}).get("features", {})
            names = {key: each["names"] for key, each in features.items() if isinstance(each, dict) and "names" in each}
    except RteframeError:
        raise
    except Exception as error:
        raise InputError(f"{path}: not a readable Parquet file ({describe_exception(error)}).") from error
    return Table(header, rows, list(range(1, len(rows) + 1)), "Parquet", class_names=names, unit="record")


def _sheets(path: Path) -> dict[str, list[Row]]:
    try:
        import openpyxl
    except ImportError as error:
        raise missing_extra("Reading xlsx", "xlsx") from error
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        sheets: dict[str, list[Row]] = {}
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                sheets[sheet.title] = [(line, cells) for line, cells in rows if not is_blank(cells)]
    except RteframeError:
        raise
    except Exception as error:
        raise InputError(
            f"{path}: not a readable xlsx workbook ({describe_exception(error)}). Unpack it if it is an archive."
        ) from error
    return sheets


def read_workbook(path: Path, names: Collection[str], header: bool | None, sheet: str | None) -> Table:
    sheets = _sheets(path)
    if sheet is None:
        filled = {title: find_header(rows, names).known_names for title, rows in sheets.items() if rows}
        likely = [title for title, known in filled.items() if known == max(filled.values())]
        if len(likely) > 1:
            raise InputError(f"{path}: several sheets could hold the table: {listing(likely)}. Add sheet=NAME.")
        sheet = likely[0] if likely else next(iter(sheets), "")
    if sheet not in sheets:
        raise InputError(f"{path}: has no sheet {sheet!r}. Its sheets are {listing(sheets)}.")
    # A workbook does not store its empty cells, so here a missing cell is an empty one.
    width = max((len(cells) for _, cells in sheets[sheet]), default=0)
    check_size(path, 8 * width * len(sheets[sheet]))
    padded = [
        (line, ["" if cell is None else cell for cell in cells] + [""] * (width - len(cells)))
        for line, cells in sheets[sheet]
    ]
    return build_table(path, padded, f"xlsx, sheet {sheet}", names, header)
