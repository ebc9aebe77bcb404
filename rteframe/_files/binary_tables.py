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
from rteframe._files.cells import is_blank, without_excel_escapes
from rteframe._files.header import HeaderRules, KnownNames, Row, build_table, find_header
from rteframe._files.table import Table
from rteframe._files.text import CELL_BYTES, check_cell_count, check_size, check_unpacked, read_bytes

_PARQUET_BATCH_ROWS = 256


def read_parquet(path: Path) -> Table:
    with _pyarrow_errors(path, "Parquet"):
        from pyarrow import parquet

        with parquet.ParquetFile(path) as file:
            check_cell_count(path, file.metadata.num_rows * len(file.schema_arrow))
            row_groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_unpacked(path, (group.total_byte_size for group in row_groups))
            return _from_batches(path, "Parquet", file.schema_arrow, lambda: file.iter_batches(_PARQUET_BATCH_ROWS))


def read_arrow(path: Path) -> Table:
    """An Arrow stream, as Hugging Face's `save_to_disk` writes."""
    with _pyarrow_errors(path, "Arrow"):
        import pyarrow

        check_size(path, path.stat().st_size)
        with pyarrow.memory_map(str(path)) as file:
            data = file.read_buffer()
            schema = pyarrow.ipc.open_stream(data).schema
            return _from_batches(path, "Arrow", schema, lambda: pyarrow.ipc.open_stream(data))


@contextmanager
def _pyarrow_errors(path: Path, format: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise missing_extra(f"Reading {format}", "parquet") from error
    except RteframeError:
        raise
    except Exception as error:
        raise InputError(f"{path}: not a readable {format} file ({describe_exception(error)}).") from error


def _from_batches(path: Path, format: str, schema: Any, batches: Callable[[], Iterable[Any]]) -> Table:
    """The batches are read twice: once to measure them, and once to keep them."""
    check_unpacked(path, (batch.nbytes + CELL_BYTES * batch.num_rows * batch.num_columns for batch in batches()))
    rows: list[Any] = []
    for batch in batches():
        columns = [column.to_pylist() for column in batch.columns]
        rows.extend(zip(*columns, strict=True))
    numbers = list(range(1, len(rows) + 1))
    return Table(list(schema.names), rows, numbers, format, class_names=_class_names(schema), unit="record")


def _class_names(schema: Any) -> dict[str, list[str]]:
    """The names that Hugging Face stores for each column of class numbers."""
    metadata = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = metadata.get("info", {}).get("features", {})
    return {name: each["names"] for name, each in features.items() if isinstance(each, dict) and "names" in each}


def read_workbook(path: Path, rules: HeaderRules, sheet: str | None) -> Table:
    sheets = _read_sheets(path)
    if sheet is None:
        sheet = _choose_sheet(sheets, path, rules.names)
    if sheet not in sheets:
        raise InputError(f"{path}: has no sheet {sheet!r}. Its sheets are {listing(sheets)}.")
    width = max((len(cells) for _, cells in sheets[sheet]), default=0)
    check_cell_count(path, width * len(sheets[sheet]))
    rows = []
    for line, cells in sheets[sheet]:
        # A workbook does not store its empty cells, so here a missing cell is an empty one.
        padding = [""] * (width - len(cells))
        rows.append((line, [*map(_workbook_cell, cells), *padding]))
    return build_table(path, rows, f"xlsx, sheet {sheet}", rules)


def _read_sheets(path: Path) -> dict[str, list[Row]]:
    """The rows of each sheet that are not blank, by the sheet's title."""
    try:
        import openpyxl
    except ImportError as error:
        raise missing_extra("Reading xlsx", "xlsx") from error
    data = io.BytesIO(read_bytes(path))
    sheets: dict[str, list[Row]] = {}
    try:
        with zipfile.ZipFile(data) as archive:
            check_unpacked(path, (member.file_size for member in archive.infolist()))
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


def _choose_sheet(sheets: dict[str, list[Row]], path: Path, names: KnownNames) -> str:
    """The title of the sheet whose header has the most known names."""
    matches = {title: find_header(rows, names).match for title, rows in sheets.items() if rows}
    if not matches:
        return next(iter(sheets), "")
    best = [title for title, match in matches.items() if match == max(matches.values())]
    if len(best) > 1:
        raise InputError(f"{path}: several sheets could hold the table: {listing(best)}. Add sheet=NAME.")
    return best[0]


def _workbook_cell(cell: Any) -> Any:
    if isinstance(cell, str):
        return without_excel_escapes(cell)
    return "" if cell is None else cell
