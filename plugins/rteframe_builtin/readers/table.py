"""Tables: GLUE, Hugging Face exports, and people's own sheets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from attrs import define

from rteframe import Dataset, InputError, Pair, files, warn
from rteframe_builtin.readers import table_folders, table_rows
from rteframe_builtin.readers.labels import Labels, OwnLabels, is_label, some_of
from rteframe_builtin.readers.table_columns import FAMILY_NAMES, USUAL, find_columns, named_column, question_column

_ABSENT = "none"


@define
class TableReader(OwnLabels):
    """CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx, with a pair a row.

    The usual column names and label words are known. `text`, `hypothesis`, `label`, `id`, `group` and `topic`
    name a column or a nested field such as `meta.id`, or give a number from 1, or are `none`. A topic column makes
    a search dataset of the rows. `positive`, `neutral`, `contradiction` and `unlabelled` list a file's own labels.
    `split` names a column that says `test` in the rows of the test side; the other rows train. The rest overrule
    what the file seems to be.

    In a folder such as GLUE's or a Hugging Face dataset's, --train takes the train split, and --test the test split
    or, where that has no labels, the dev split.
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
        return 0.1 if path.is_file() or (path.is_dir() and table_folders.has_splits(path)) else 0

    def read(self, path: Path) -> Dataset:
        if path.is_dir():
            return self._read_folder(path)
        table_folders.warn_of_other_shards(path)
        return self._dataset(self._table(path))

    def read_records(self, records: Any) -> Dataset:
        return self._dataset(files.records_table(records))

    def _read_folder(self, folder: Path) -> Dataset:
        if not (splits := table_folders.split_tables(folder, self.side)):
            inside = some_of(sorted(each.name for each in folder.iterdir()))
            raise InputError(f"{folder}: is a folder with no {self.side} file. Name a file in it: {inside}.")
        for split, tables in splits:
            names = [table_folders.name_of(shards, folder) for shards in tables]
            is_last = split == splits[-1][0] or not self.needs_labels
            datasets = [] if is_last and len(tables) > 1 else list(map(self._read_shards, tables))
            # GLUE's test files are blind, so systems are tested on its dev files.
            if is_last or any(dataset.unlabelled < len(dataset) for dataset in datasets):
                break
        if len(tables) > 1:
            raise InputError(f"{folder}: has several {split} files. Name one: {', '.join(names)}.")
        datasets[0].notes.append(f"The {self.side} side of {folder.resolve().name} is {names[0]}.")
        return datasets[0]

    def _read_shards(self, shards: Sequence[Path]) -> Dataset:
        table_folders.require_all_shards(shards)
        try:
            return self._dataset(table_folders.joined(list(map(self._table, shards))))
        except InputError as error:
            if str(error).startswith(tuple(map(str, shards))):
                raise
            raise InputError(f"{shards[0]}{' and its other shards' if shards[1:] else ''}: {error}") from error

    def _table(self, path: Path) -> files.Table:
        named = [name for role in USUAL if (name := getattr(self, role)) and not name.isdecimal() and name != _ABSENT]
        by_number = self.text.isdecimal() or self.hypothesis.isdecimal()
        usual = [name for names in USUAL.values() for name in names]
        if by_number:
            # There may be no header, and a first row that says `entailment` is then a pair.
            usual = [name for name in usual if len(name) > 1 and not is_label(name)]
        return files.read_table(
            path,
            [*named, *usual],
            rarer_names=() if by_number else FAMILY_NAMES,
            header=(None if by_number else True) if self.header is None else self.header,
            encoding=self.encoding,
            delimiter=self.delimiter,
            quoting=self.quoting,
            sheet=self.sheet,
        )

    def _named(self, table: files.Table, role: str) -> int | None:
        name: str = getattr(self, role)
        optional = name == _ABSENT or (role in ("label", "split") and not self.needs_labels)
        if (place := named_column(table, name)) is None and not optional:
            raise InputError(f"{role}={name} names no column. The columns are: {some_of(table.header)}.")
        return place

    def _labels(self, table: files.Table, place: int | None) -> Labels:
        blind = Labels([None] * len(table.rows), "none", [])
        if place is None:
            return blind
        column, cells = table.header[place], table.column(place)
        if self.header is None and column.isdecimal():
            named = [*self.positive, *self.neutral, *self.contradiction, *self.unlabelled]
            table_rows.refuse_possible_header(cells, named)
        try:
            labels = self.read_labels(
                cells,
                "table",
                lambda row: f"{table.unit} {table.lines[row]}, column {column!r}",
                table.class_names.get(column, ()),
            )
        except InputError as error:
            if self.needs_labels:
                raise
            blind.notes.append(f"The table's labels are left out: {error}")
            return blind
        if place in table.lacking:
            where = f"{table.unit} {table.lacking[place]}"
            labels.notes.append(f"Rows that have no {column} cell at all are unlabelled. The first is on {where}.")
        return labels

    def _settle_task(self, table: files.Table, places: dict[str, int], hypotheses: Sequence[str]) -> list[str]:
        """Takes `topic` out of `places` where that column only names each pair's subject. Gives notes."""
        if "topic" not in places:
            return []
        lone = table_rows.lone_texts([cell.strip() for cell in table.column(places["topic"])], hypotheses)
        if self.topic:
            if lone:
                warn(f"topic={self.topic} makes this search data, but {lone}, so MAP says nothing.")
            return []
        if not lone:
            return ["The topic column makes this search data; --reader table:group=topic reads it as pairs."]
        place = places.pop("topic")
        if not self.group:
            places.setdefault("group", place)
        return [
            f"The table is read as pairs, as {lone}. --reader table:topic={table.header[place]} makes it search data."
        ]

    def _dataset(self, table: files.Table) -> Dataset:
        if not table.rows:
            raise InputError("there are no rows of data.")
        header, rows = table.header, table.rows
        places = find_columns(table, {role: self._named(table, role) for role in USUAL if getattr(self, role)})
        texts, hypotheses = (table_rows.sentences(table, role, places[role]) for role in ("text", "hypothesis"))
        labels, ids = self._labels(table, places.get("label")), table_rows.ids(table, places.get("id"))
        about_task = self._settle_task(table, places, hypotheses)
        nothing: list[Any] = [None] * len(rows)
        grouping = places.get("topic", places.get("group"))
        groups = nothing if grouping is None else [cell.strip() or "(none)" for cell in table.column(grouping)]
        length = table.find("length")
        meta = nothing if length is None else [{"length": cell} for cell in table.column(length)]
        pairs = list(map(Pair, texts, hypotheses, labels.values, ids, groups, meta, table.lines))
        notes = [*table.notes, *labels.notes]
        if self.split and (split := self._named(table, "split")) is not None:
            kept, note = table_rows.rows_of_side(table, split, self.side)
            pairs, rows = [pairs[row] for row in kept], [rows[row] for row in kept]
            notes.append(note)
        dataset = Dataset.from_pairs(pairs, "search" if "topic" in places else "pairs")
        dataset.notes += [*notes, *table_rows.empty_note(pairs, table.unit), *about_task]
        columns = ", ".join(f"{role} = {table.header[places[role]]}" for role in USUAL if role in places)
        dataset.details = {"format": table.format, "columns": columns, "labels": labels.described}
        question = question_column(header, places.values())
        if question is not None:
            dataset.details["question"] = question
        dataset.source_rows = header, rows
        return dataset
