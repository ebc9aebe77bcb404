"""Tables: GLUE, Hugging Face exports, and people's own sheets."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal

from attrs import define

from rteframe import Dataset, InputError, Pair, files, warn
from rteframe_builtin.readers import table_cells, table_columns, table_folders, table_names, table_rows
from rteframe_builtin.readers.glue import VoteRepair
from rteframe_builtin.readers.labels import LabelOptions, Labels, is_label, some_of

_NO_COLUMN = "none"


@define
class TableReader(LabelOptions):
    """CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx, with a pair a row.

    The column names and label words of known corpora and RAG tools need no options. `text`, `hypothesis`,
    `question`, `label`, `id`, `group` and `topic` name a column or a nested field such as `meta.id`, or give a number
    from 1, or are `none`. A topic column makes a search dataset of the rows. `positive`, `neutral`, `contradiction`
    and `unlabelled` list a file's own labels. `split` names a column that says `test` in the rows of the test set;
    the other rows train. `records` is the path to the rows inside a JSON object. The rest overrule what the file
    seems to be.

    In a folder such as GLUE's or a Hugging Face dataset's, --train takes the train split, and --test the test split
    or, where that has no labels, the dev split.
    """

    column_names: ClassVar[Mapping[str, Sequence[str]]] = table_names.SHARED_NAMES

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
    question: str = ""
    records: str | None = None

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
        splits = table_folders.split_tables(folder, self.side)
        if not splits:
            inside = some_of(sorted(path.name for path in folder.iterdir()))
            raise InputError(f"{folder}: is a folder with no {self.side} file. Name a file in it: {inside}.")
        # GLUE's test files are blind, so a split that has no labels gives way to the next.
        *preferred, last_resort = splits if self.needs_labels else splits[:1]
        for split in preferred:
            datasets = [self._read_shards(shards) for shards in split.tables]
            if any(dataset.unlabelled < len(dataset) for dataset in datasets):
                name = table_folders.only_table_name(split, folder)
                dataset = datasets[0]
                break
        else:
            name = table_folders.only_table_name(last_resort, folder)
            dataset = self._read_shards(last_resort.tables[0])
        dataset.notes.append(f"The {self.side} set of {folder.resolve().name} is {name}.")
        return dataset

    def _read_shards(self, shards: Sequence[Path]) -> Dataset:
        table_folders.require_all_shards(shards)
        try:
            return self._dataset(table_folders.join_shards([self._table(path) for path in shards]))
        except InputError as error:
            if str(error).startswith(tuple(map(str, shards))):
                raise
            where = f"{shards[0]} and its other shards" if len(shards) > 1 else shards[0]
            raise InputError(f"{where}: {error}") from error

    def _given_columns(self) -> dict[str, str]:
        """What the user gave for each role, where they gave anything."""
        return {role: getattr(self, role) for role in table_names.ROLES if getattr(self, role)}

    def _table(self, path: Path) -> files.Table:
        given = [name for name in self._given_columns().values() if not name.isdecimal() and name != _NO_COLUMN]
        usual = [name for names in table_names.USUAL_NAMES.values() for name in names]
        rarer = table_names.RARER_NAMES
        header = self.header
        if self.text.isdecimal() or self.hypothesis.isdecimal():
            # There may be no header, and a first row that says `entailment` is then a pair.
            usual = [name for name in usual if len(name) > 1 and not is_label(name)]
            rarer = set()
        elif header is None:
            header = True
        votes = VoteRepair()
        table = files.read_table(
            path,
            [*given, *usual],
            rarer_names=rarer,
            header=header,
            encoding=self.encoding,
            delimiter=self.delimiter,
            quoting=self.quoting,
            sheet=self.sheet,
            repair_row=votes,
            records=self.records,
            fits=self._has_pairs,
        )
        table.notes += votes.notes(path.name, table.header)
        return table

    def _has_pairs(self, table: files.Table) -> bool:
        named = {role: name for role, name in self._given_columns().items() if role in ("text", "hypothesis")}
        given = {role: table.find_named(name, number_first=True) for role, name in named.items()}
        return table_columns.ColumnFinder(table, given).has_pairs()

    def _find_columns(self, table: files.Table) -> tuple[dict[str, int], list[str]]:
        """The place of each role's column, and notes on the choice."""
        given = {role: self._given_place(table, role, name) for role, name in self._given_columns().items()}
        finder = table_columns.ColumnFinder(table, given)
        return finder.places(), finder.notes

    def _given_place(self, table: files.Table, role: str, name: str) -> int | None:
        place = table.find_named(name, number_first=True)
        may_be_absent = name == _NO_COLUMN or (role in ("label", "split") and not self.needs_labels)
        if place is None and not may_be_absent:
            raise InputError(f"{role}={name} names no column. The columns are: {table_columns.column_list(table)}")
        return place

    def _labels(self, table: files.Table, place: int | None) -> Labels:
        no_labels = Labels([None] * len(table.rows), "none", [])
        if place is None:
            return no_labels
        column = table.header[place]
        class_names: Sequence[str] = table.class_names.get(column, ())
        if not class_names and column == "label" and table_columns.has_columns(table, table_names.LLM_AGGREFACT):
            class_names = ["not supported", "supported"]
        if self.header is None and column.isdecimal():
            table_rows.refuse_possible_header(table.column(place), self.named_labels())
        try:
            cells = table_cells.plain(table, "label", place)
            self.refuse_reversed(column, cells)
            labels = self.read_labels(cells, "table", partial(table.where, place=place), class_names)
        except InputError as error:
            if self.needs_labels and self.label:
                raise
            if self.needs_labels:
                raise InputError(f"{error} If {column!r} holds no labels, give --reader table:label=none.") from None
            no_labels.notes.append(f"The table's labels are left out: {error}")
            return no_labels
        # A line that ends early may be damaged, but a record may simply leave out a label that it lacks.
        if place in table.lacking and not table.has_named_cells:
            first = f"{table.unit} {table.lacking[place]}"
            labels.notes.append(f"Rows that have no {column} cell at all are unlabelled. The first is on {first}.")
        return labels

    def _settle_task(self, table: files.Table, places: dict[str, int], hypotheses: Sequence[str]) -> list[str]:
        """Take `topic` out of `places` where that column only names each pair's subject. Gives notes on the task."""
        if "topic" not in places:
            return []
        topics = [cell.strip() for cell in table.column(places["topic"])]
        objection = table_rows.nothing_to_rank(topics, hypotheses)
        if self.topic:
            if objection:
                warn(f"topic={self.topic} makes this search data, but {objection}, so MAP says nothing.")
            return []
        if not objection:
            return ["The topic column makes this search data; --reader table:group=topic reads it as pairs."]
        place = places.pop("topic")
        if not self.group:
            places.setdefault("group", place)
        if "question" in places:  # Nobody expects a log of answers to be search data.
            return []
        column = table.header[place]
        return [f"The table is read as pairs, as {objection}. --reader table:topic={column} makes it search data."]

    def _dataset(self, table: files.Table) -> Dataset:
        if not table.rows:
            raise InputError("there are no rows of data.")
        # These are the file's own. Finding a nested field adds a column to `table`.
        header, rows = table.header, table.rows
        places, column_notes = self._find_columns(table)
        exploded = table_rows.one_for_each_answer(table, places)
        if exploded:
            return self._dataset(exploded)

        texts: list[Any] = table_rows.texts(table, places["text"])
        hypotheses = table_rows.hypotheses(table, places["hypothesis"])
        labels = self._labels(table, places.get("label"))
        ids = table_rows.ids(table, places.get("id"))
        task_notes = self._settle_task(table, places, hypotheses)
        groups = table_rows.groups(table, places.get("topic", places.get("group")))
        questions = table_rows.questions(table, places.get("question"))
        meta = table_rows.meta(table)
        pairs = list(map(Pair, texts, hypotheses, labels.values, ids, groups, meta, table.lines, questions))
        notes = [*table.notes, *column_notes, *labels.notes]

        split = self._given_place(table, "split", self.split) if self.split else None
        if split is not None:
            kept, note = table_rows.rows_of_side(table, split, self.side)
            pairs = [pairs[row] for row in kept]
            rows = [rows[row] for row in kept]
            notes.append(note)

        dataset = Dataset.from_pairs(pairs, "search" if "topic" in places else "pairs")
        dataset.notes += [*notes, *table_rows.empty_rows_notes(pairs, table.unit), *task_notes]
        dataset.details = _details(table, places, labels, pairs)
        dataset.source_rows = header, rows
        return dataset


def _details(table: files.Table, places: Mapping[str, int], labels: Labels, pairs: Sequence[Pair]) -> dict[str, str]:
    """How the table was understood, as `data show` prints it."""
    columns = ", ".join(f"{role} = {table.header[places[role]]}" for role in table_names.ROLES if role in places)
    details = {"format": table.format, "columns": columns, "labels": labels.description}
    counts = [len(pair.text) for pair in pairs if not isinstance(pair.text, str)]
    if counts:
        details["documents"] = f"{sum(counts):,} in lists, up to {max(counts):,} a row"
    return details
