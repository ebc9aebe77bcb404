"""Which column of a table has which role. Where two could have one role, the user is asked."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from rteframe import InputError, files
from rteframe_builtin.readers import table_cells
from rteframe_builtin.readers import table_names as names
from rteframe_builtin.readers.labels import is_label, some_of

_SENTENCE_ROLES = ("text", "hypothesis")
_WRAPPER = re.compile(rf"^({'|'.join(names.WRAPPERS)})\.", re.IGNORECASE)
_NUMBER_OR_TIME = re.compile(r"-?\d[\d\s:.,+/TZ-]*")
_ROWS_SAMPLED = 1_000


def has_columns(table: files.Table, columns: Iterable[str]) -> bool:
    return set(map(files.column_key, columns)) <= set(map(files.column_key, table.header))


class ColumnFinder:
    """`given` has the places that the user chose, with None for no column. Nested fields are added to `table`."""

    def __init__(self, table: files.Table, given: Mapping[str, int | None]) -> None:
        self.notes: list[str] = []
        self._table = table
        self._given = given
        _add_known_fields(table)
        self._places_of_name: dict[str, list[int]] = {}
        for place, title in enumerate(table.header):
            self._places_of_name.setdefault(_name_key(title), []).append(place)

    def has_pairs(self) -> bool:
        """Whether some columns could be the text and the hypothesis."""
        return self._layout() is not None

    def places(self) -> dict[str, int]:
        """The place of each role's column."""
        layout = self._layout()
        if layout is None:
            raise self._missing_columns()
        places = {role: place for role, place in self._given.items() if place is not None}
        guessed = [role for role in _SENTENCE_ROLES if role not in places]
        if guessed:
            _refuse_spans(self._table)
        for role in guessed:
            places[role] = self._only_column(role, getattr(layout, role))

        other_roles = {role: usual for role, usual in names.USUAL_NAMES.items() if role not in _SENTENCE_ROLES}
        other_roles["label"] += layout.label
        # In a log, a topic is only what a row is about.
        if not all(places[role] in self._free_columns(names.USUAL_NAMES[role]) for role in guessed):
            del other_roles["topic"]
        for role, usual in other_roles.items():
            found = (place for place in map(self._table.find, usual) if place not in (None, *places.values()))
            place = None if role in self._given else next(found, None)
            if place is not None:
                places[role] = place
        question = None if "question" in self._given else self._question(places.values())
        if question is not None:
            places["question"] = question
        return places

    def _layout(self) -> names.Layout | None:
        """A log has a field for all that could be recorded, so a layout whose columns are filled comes first."""
        for filled in (True, False):
            for layout in names.LAYOUTS:
                if all(self._has_role(layout, role, filled) for role in _SENTENCE_ROLES):
                    return layout
        return None

    def _has_role(self, layout: names.Layout, role: str, filled: bool) -> bool:
        if role not in self._given:
            return any(not filled or self._is_filled(place) for place in self._free_columns(getattr(layout, role)))
        place = self._given[role]
        if place is None:
            return False
        return layout.stands_alone or _name_key(self._table.header[place]) in map(_name_key, getattr(layout, role))

    def _free_columns(self, usual: Iterable[str]) -> list[int]:
        """Those with one of these names that the user gave no role. A known field stands in for its column."""
        keys = dict.fromkeys(map(files.column_key, usual))
        places = [place for key in keys for place in self._places_of_name.get(key, ())]
        holders = {self._table.origin(place)[0] for place in places if place in self._table.origins}
        return [place for place in places if place not in holders and place not in self._given.values()]

    def _only_column(self, role: str, usual: Collection[str]) -> int:
        columns = self._free_columns(usual)
        columns = list(filter(self._is_filled, columns)) or columns[:1]
        if "answer" in usual:
            columns += filter(self._holds_prose, self._free_columns(names.POSSIBLE_ANSWERS))
        self._table.find(self._table.header[columns[0]])  # This raises where several columns have that one name.
        # An answer may well be "42" or "yes", but such a column is no source.
        if role == "text":
            columns = list(filter(self._holds_prose, columns)) or columns
        columns = self._distinct(columns)
        titles = [self._table.header[place] for place in columns]
        if len(columns) > 1:
            options = " or ".join(f"--reader table:{role}={title}" for title in titles)
            raise InputError(f"the columns {some_of(titles)} could each be the {role}. Say which, with {options}.")
        return columns[0]

    def _question(self, taken: Collection[int]) -> int | None:
        """A question is optional, so a doubt about it does not stop the file."""
        for usual in (["question"], names.QUESTIONS):
            free = [place for place in self._free_columns(usual) if place not in taken and self._is_filled(place)]
            columns = self._distinct([place for place in free if table_cells.holds_sentences(self._table, place)])
            if len(columns) == 1:
                return columns[0]
        if columns:
            titles = some_of(self._table.header[place] for place in columns)
            self.notes.append(f"No question is read, as {titles} could each be it. Use --reader table:question=NAME.")
        return None

    def _is_filled(self, place: int) -> bool:
        return any(row[place] not in (None, "") for row in self._table.rows)

    def _holds_prose(self, place: int) -> bool:
        """Whether a column has more than numbers, times and labels."""
        cells = (row[place] for row in self._table.rows if row[place] not in (None, ""))
        return any(map(_is_prose, islice(cells, _ROWS_SAMPLED)))

    def _distinct(self, columns: list[int]) -> list[int]:
        """Of columns that are copies of each other, the first."""
        if len(columns) < 2:
            return columns
        first_with: dict[tuple[str, ...], int] = {}
        for place in columns:
            first_with.setdefault(tuple(_as_written(row[place]) for row in self._table.rows), place)
        return list(first_with.values())

    def _missing_columns(self) -> InputError:
        plain = [layout for layout in names.LAYOUTS if layout.stands_alone]
        missing = [role for role in _SENTENCE_ROLES if not any(self._has_role(each, role, False) for each in plain)]
        missing = missing or list(_SENTENCE_ROLES)
        options = ",".join(f"{role}=NAME" for role in missing)
        return InputError(
            f"no {' or '.join(missing)} column was found among: {column_list(self._table)} "
            f"Name the columns with --reader table:{options}, or give their numbers if there is no header."
        )


def column_list(table: files.Table) -> str:
    """A table's own columns and the fields inside them, as the end of a sentence."""
    own = {place: title for place, title in enumerate(table.header) if place not in table.origins}
    fields = [f"{title}.{field}" for place, title in own.items() for field in table.fields(place)]
    inside = f" Inside them are: {some_of(fields)}." if fields else ""
    return f"{some_of(own.values())}.{inside}"


def _name_key(title: str) -> str:
    return files.column_key(_WRAPPER.sub("", title))


def _add_known_fields(table: files.Table) -> None:
    paths = sorted(name for name in names.SENTENCE_NAMES if "." in name)
    for place, title in enumerate(table.header):
        if title.lower() in names.WRAPPERS:
            known = set(map(files.column_key, names.SENTENCE_NAMES))
            paths += [f"{title}.{field}" for field in table.fields(place) if files.column_key(field) in known]
    for path in paths:
        with suppress(InputError):  # A column that nobody asked for must not stop the file.
            table.find_named(path)


def _is_prose(cell: Any) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, list | tuple | dict)
    return not _NUMBER_OR_TIME.fullmatch(cell) and not is_label(cell)


def _as_written(cell: Any) -> str:
    try:
        return files.cell_text(files.parse_cell(cell))
    except InputError:
        return repr(cell)


def _refuse_spans(table: files.Table) -> None:
    """A retriever's span has documents and an output, but that output is no answer."""
    place = table.find(*names.SPAN_KINDS)
    if place is not None and any(str(row[place]).lower() == "retriever" for row in table.rows):
        raise InputError(
            f"column {table.header[place]!r} shows that the rows are the steps of traces, so an answer and its "
            'documents are in different rows. Join them first: see "Traces" in docs/formats.md.'
        )
