"""Parquet, Arrow and xlsx, whose libraries are extras."""

import io
import json
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError, RteframeError, missing_extra
from rteframe._base.messages import describe_exception, listing
from rteframe._files.cells import without_excel_escapes
from rteframe._files.header import Names, Row, Table, build_table, find_header, is_blank
from rteframe._files.text import check_size, check_unpacked, read_bytes

_PARQUET_BATCH = 256


def _from_batches(path: Path, format: str, schema: Any, batches: Callable[[], Iterable[Any]]) -> Table:
    check_unpacked(path, (batch.nbytes + 8 * batch.num_rows * batch.num_columns for batch in batches()))
    rows: list[Any] = []
    for batch in batches():
        rows.extend(zip(*(column.to_pylist() for column in batch.columns), strict=True))
    described = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = described.get("info", {}).get("features", {})
    names = {key: each["names"] for key, each in features.items() if isinstance(each, dict) and "names" in each}
    return Table(list(schema.names), rows, list(range(1, len(rows) + 1)), format, class_names=names, unit="record")


@contextmanager
def _with_pyarrow(path: Path, format: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise missing_extra(f"Reading {format}", "parquet") from error
    except RteframeError:
        raise
    except Exception as error:
        raise InputError(f"{path}: not a readable {format} file ({describe_exception(error)}).") from error


def read_parquet(path: Path) -> Table:
    with _with_pyarrow(path, "Parquet"):
        from pyarrow import parquet

        with parquet.ParquetFile(path) as file:
            check_size(path, 8 * file.metadata.num_rows * len(file.schema_arrow))
            check_unpacked(path, (file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)))
            return _from_batches(path, "Parquet", file.schema_arrow, lambda: file.iter_batches(_PARQUET_BATCH))


def read_arrow(path: Path) -> Table:
    """An Arrow stream, as Hugging Face's `save_to_disk` writes."""
    with _with_pyarrow(path, "Arrow"):
        import pyarrow

        check_size(path, path.stat().st_size)
        with pyarrow.memory_map(str(path)) as file:
            data = file.read_buffer()
            schema = pyarrow.ipc.open_stream(data).schema
            return _from_batches(path, "Arrow", schema, lambda: pyarrow.ipc.open_stream(data))


def _sheets(path: Path) -> dict[str, list[Row]]:
    try:
        import openpyxl
    except ImportError as error:
        raise missing_extra("Reading xlsx", "xlsx") from error
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            check_unpacked(path, (member.file_size for member in archive.infolist()))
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


def _as_typed(cell: Any) -> Any:
    return without_excel_escapes(cell) if isinstance(cell, str) else "" if cell is None else cell


def read_workbook(path: Path, names: Names, header: bool | None, sheet: str | None) -> Table:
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
    padded = [(line, [*map(_as_typed, cells), *[""] * (width - len(cells))]) for line, cells in sheets[sheet]]
    return build_table(path, padded, f"xlsx, sheet {sheet}", names, header)
