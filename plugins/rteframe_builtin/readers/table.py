"""Tables: GLUE, Hugging Face exports, and people's own sheets."""

from collections import Counter
from pathlib import Path
from typing import Any, Literal

from attrs import define

from rteframe import Dataset, InputError, Pair, files
from rteframe_builtin.readers.labels import Labels, OwnLabels, some_of
from rteframe_builtin.readers.table_folders import has_splits, split_files

# Where a table has several names for one role, the earlier wins.
_USUAL = {
    "text": ("premise", "sentence1", "sentence_A", "text1", "text_a", "text", "context", "evidence", "t"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_B", "text2", "text_b", "claim", "h"),
    "label": ("gold_label", "gold", "label", "entailment_judgment", "entailment", "labels"),
    "id": ("id", "uid", "pair_id", "idx", "index"),
    "group": ("group", "task", "subtask", "genre"),
    "topic": ("topic", "topic_id"),
}
_ABSENT = "none"
_NUMBER_THE_ROWS = "number the rows with --reader table:id=none"


@define
class TableReader(OwnLabels):
    """CSV, TSV, JSON, JSON Lines, Parquet or xlsx, with a pair a row.

    The usual column names and label words are known. `text`, `hypothesis`, `label`, `id`, `group` and `topic`
    name a column, or give its number from 1, or are `none`. A topic column makes a search dataset of the
    rows. `positive`, `neutral`, `contradiction` and `unlabelled` list a file's own labels. `split` names a column
    that says `test` in the rows of the test side; the other rows train. The rest overrule what the file seems to be.

    In a folder such as GLUE's, --train takes the train file, and --test the test file or, where that has no
    labels, the dev file.
    """

    text: str = ""
    hypothesis: str = ""
    label: str = ""
    id: str = ""
    group: str = ""
    topic: str = ""
    header: bool | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quoting: Literal["csv", "plain"] | None = None
    sheet: str | None = None
    side: str = "test"
    needs_labels: bool = True
    split: str = ""

    def detect(self, path: Path) -> float:
        return 0.1 if path.is_file() or has_splits(path) else 0

    def read(self, path: Path) -> Dataset:
        if not path.is_dir():
            return self._read_file(path)
        dataset = None
        for file in split_files(path, self.side):
            try:
                dataset = self._read_file(file)
            except InputError as error:
                raise InputError(str(error) if str(error).startswith(str(file)) else f"{file}: {error}") from error
            dataset.notes.append(f"The {self.side} side of {path.resolve().name} is {file.name}.")
            # GLUE's test file is blind, so systems are tested on its dev file.
            if dataset.unlabelled < len(dataset) or not self.needs_labels:
                break
        if dataset is None:
            inside = some_of(sorted(each.name for each in path.iterdir()))
            raise InputError(f"{path}: is a folder with no {self.side} file. Name a file in it: {inside}.")
        return dataset

    def _read_file(self, path: Path) -> Dataset:
        named = [name for role in _USUAL if (name := getattr(self, role)) and not name.isdecimal() and name != _ABSENT]
        by_number = self.text.isdecimal() or self.hypothesis.isdecimal()
        table = files.read_table(
            path,
            [*named, *(name for names in _USUAL.values() for name in names if len(name) > 1 or not by_number)],
            header=(None if by_number else True) if self.header is None else self.header,
            encoding=self.encoding,
            delimiter=self.delimiter,
            quoting=self.quoting,
            sheet=self.sheet,
        )
        return self._dataset(table)

    def read_records(self, records: Any) -> Dataset:
        return self._dataset(files.records_table(records))

    def _named(self, table: files.Table, role: str) -> int | None:
        name: str = getattr(self, role)
        if name.isdecimal() and 0 < int(name) <= len(table.header):
            return int(name) - 1
        optional = name == _ABSENT or (role in ("label", "split") and not self.needs_labels)
        if (place := table.find(name)) is None and not optional:
            raise InputError(f"{role}={name} names no column. The columns are: {some_of(table.header)}.")
        return place

    def _places(self, table: files.Table) -> dict[str, int]:
        given = {role: self._named(table, role) for role in _USUAL if getattr(self, role)}
        places = {role: place for role, place in given.items() if place is not None}
        for role in (role for role in _USUAL if role not in given):
            free = (
                place
                for name in _USUAL[role]
                if (place := table.find(name)) is not None and place not in places.values()
            )
            if (place := next(free, None)) is not None:
                places[role] = place
        if missing := [role for role in ("text", "hypothesis") if role not in places]:
            raise InputError(
                f"no {' or '.join(missing)} column was found among: {some_of(table.header)}. Name the columns with "
                "--reader table:text=NAME,hypothesis=NAME,label=NAME, or give their numbers if there is no header."
            )
        return places

    def _ids(self, table: files.Table, places: dict[str, int]) -> list[str] | None:
        if "id" not in places:
            return None
        ids = [cell.strip() for cell in table.column(places["id"])]
        if "" in ids:
            raise InputError(
                f"{table.unit} {table.lines[ids.index('')]}: the id is empty. Fill it in, or {_NUMBER_THE_ROWS}."
            )
        if len(set(ids)) < len(ids):
            repeated = next(each for each, times in Counter(ids).items() if times > 1)
            lines = [str(line) for line, each in zip(table.lines, ids, strict=True) if each == repeated]
            raise InputError(
                f"{table.unit}s {' and '.join(lines[:2])} repeat the id {repeated!r}. "
                f"Make them differ, or {_NUMBER_THE_ROWS}."
            )
        return ids

    def _labels(self, table: files.Table, place: int) -> Labels:
        column = table.header[place]
        return self.read_labels(
            table.column(place),
            "table",
            lambda row: f"{table.unit} {table.lines[row]}, column {column!r}",
            table.class_names.get(column, ()),
        )

    def _rows_of_side(self, table: files.Table, notes: list[str]) -> list[int]:
        if not self.split or (place := self._named(table, "split")) is None:
            return list(range(len(table.rows)))
        values = [cell.strip().lower() for cell in table.column(place)]
        rows = [row for row, value in enumerate(values) if (value == "test") == (self.side == "test")]
        if not rows:
            raise InputError(
                f"split={self.split} leaves no row for the {self.side} side. Rows that say 'test' are tested and the "
                f"rest train, and this column has {some_of(dict.fromkeys(values))}."
            )
        notes.append(
            f"The {self.side} side is the {len(rows):,} of {len(values):,} rows whose {table.header[place]} is "
            f"{some_of(dict.fromkeys(values[row] for row in rows))}."
        )
        return rows

    def _dataset(self, table: files.Table) -> Dataset:
        if not table.rows:
            raise InputError("there are no rows of data.")
        places, notes = self._places(table), list(table.notes)
        texts, hypotheses = (_sentences(table, role, places[role]) for role in ("text", "hypothesis"))
        empty = [
            line for line, *both in zip(table.lines, texts, hypotheses, strict=True) if not all(map(str.strip, both))
        ]
        if empty:
            notes.append(
                f"Rows with an empty text or hypothesis: {len(empty):,}, the first on {table.unit} {empty[0]}. "
                "They are kept."
            )
        nothing: list[Any] = [None] * len(texts)
        labels, described = nothing, "none"
        if "label" in places:
            try:
                labels, described, label_notes = self._labels(table, places["label"])
                notes += label_notes
            except InputError:
                if self.needs_labels:
                    raise
        grouping = places.get("topic", places.get("group"))
        groups = nothing if grouping is None else [cell.strip() or "(none)" for cell in table.column(grouping)]
        length = table.find("length")
        meta = nothing if length is None else [{"length": cell} for cell in table.column(length)]
        ids = self._ids(table, places) or map(str, range(1, len(texts) + 1))
        pairs = list(map(Pair, texts, hypotheses, labels, ids, groups, meta, table.lines))
        rows = self._rows_of_side(table, notes)
        dataset = Dataset.from_pairs((pairs[row] for row in rows), "search" if "topic" in places else "pairs")
        if "topic" in places and not self.topic:
            notes.append("The topic column makes this search data; --reader table:group=topic reads it as pairs.")
        columns = ", ".join(f"{role} = {table.header[places[role]]}" for role in _USUAL if role in places)
        dataset.details = {"format": table.format, "columns": columns, "labels": described}
        dataset.notes, dataset.source_rows = notes, (table.header, [table.rows[row] for row in rows])
        return dataset


def _sentences(table: files.Table, role: str, place: int) -> list[str]:
    for line, row in zip(table.lines, table.rows, strict=True):
        if row[place] is None:
            raise InputError(
                f"{table.unit} {line}: has no {role}, as its {table.header[place]!r} is missing. Fill it in or remove "
                "the row; in CSV, a cell that holds a line break needs quotes."
            )
    return table.column(place)
