"""Which column of a table has which role. Where two could have one role, the user is asked."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from rteframe import InputError, files
from rteframe_builtin.readers import table_cells
from rteframe_builtin.readers import table_names as names
from rteframe_builtin.readers.labels import is_label, some_of

_SENTENCE_ROLES = ("text", "hypothesis")
_WRAPPER = re.compile(rf"^({'|'.join(names.WRAPPERS)})\.", re.IGNORECASE)
# It also matches a list of numbers that was saved as text.
_NUMBER_OR_TIME = re.compile(r"\[?-?\d[\d\s:.,+/TZ-]*\]?")
_ROWS_SAMPLED = 1_000
# Wide enough for a path such as `attributes.llm.output_messages.0.message.content`.
_NAME_WIDTH = 80


def has_columns(table: files.Table, columns: Iterable[str]) -> bool:
    return set(map(files.column_key, columns)) <= set(map(files.column_key, table.header))


class ColumnFinder:
    """`given` has the places that the user chose, with None for no column. Nested fields are added to `table`."""

    def __init__(self, table: files.Table, given: Mapping[str, int | None]) -> None:
        self.notes: list[str] = []
        self._table = table
        self._given = given
        _add_known_fields(table, given.get("hypothesis"))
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
        if "text" in guessed:
            places["text"] = self._text(layout.text)
        if "hypothesis" in guessed:
            places["hypothesis"] = self._hypothesis(layout.hypothesis)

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
        question = None if "question" in self._given else self._question(places)
        if question is not None:
            places["question"] = question
        return places

    def _layout(self) -> names.Layout | None:
        """A log has a field for all that could be recorded, so a layout whose columns hold something comes first."""
        demands = [(self._holds_words, self._is_filled), (self._is_filled, self._is_filled), (_exists, _exists)]
        for of_text, of_hypothesis in demands:
            for layout in names.LAYOUTS:
                if self._has_role(layout, "text", of_text) and self._has_role(layout, "hypothesis", of_hypothesis):
                    return layout
        return None

    def _has_role(self, layout: names.Layout, role: str, will_do: Callable[[int], bool]) -> bool:
        if role not in self._given:
            return any(map(will_do, self._free_columns(getattr(layout, role))))
        place = self._given[role]
        if place is None:
            return False
        return layout.stands_alone or self._is_named(place, getattr(layout, role))

    def _free_columns(self, usual: Iterable[str]) -> list[int]:
        """Those with one of these names that the user gave no role. A known field stands in for its column."""
        keys = dict.fromkeys(map(files.column_key, usual))
        places = [place for key in keys for place in self._places_of_name.get(key, ())]
        holders = {self._table.origin(place)[0] for place in places if place in self._table.origins}
        return [place for place in places if place not in holders and place not in self._given.values()]

    def _filled_columns(self, usual: Iterable[str]) -> list[int]:
        """If all the columns with these names are empty, the first."""
        columns = self._free_columns(usual)
        return list(filter(self._is_filled, columns)) or columns[:1]

    def _text(self, usual: Collection[str]) -> int:
        """An answer may well be "42", but a column of numbers is no source: it holds times, counts or ids."""
        columns = self._filled_columns(usual)
        with_words = list(filter(self._holds_words, columns))
        is_premise = self._is_named(columns[0], names.SURE_TEXTS)
        if not with_words and not is_premise and self._is_filled(columns[0]):
            raise InputError(
                f"the column {self._table.header[columns[0]]!r} holds only numbers or times, so it is not taken for "
                f"the text. Name the text with --reader table:text=NAME. The columns are: {column_list(self._table)}"
            )
        return self._only_column("text", with_words or columns)

    def _hypothesis(self, usual: Collection[str]) -> int:
        columns = self._filled_columns(usual)
        if "answer" in usual:
            columns += self._possible_answers(columns[0])
        return self._only_column("hypothesis", columns)

    def _possible_answers(self, answer: int) -> list[int]:
        """The columns of vaguer names that may hold the real answer, if `answer` is only the expected one."""
        vague = list(names.POSSIBLE_ANSWERS)
        if self._is_named(answer, ["answer"]):
            vague += filter(names.OTHER_ANSWER.fullmatch, self._places_of_name)
        # Beside answers in prose, a column of numbers or of yes and no is a score or a verdict.
        could_answer = self._holds_prose if self._holds_prose(answer) else self._is_filled
        return list(filter(could_answer, self._free_columns(vague)))

    def _only_column(self, role: str, columns: list[int]) -> int:
        self._table.find(self._table.header[columns[0]])  # This raises where several columns have that one name.
        columns = self._distinct(columns)
        titles = [self._table.header[place] for place in columns]
        if len(columns) > 1:
            options = " or ".join(f"--reader table:{role}={title}" for title in titles)
            raise InputError(f"the columns {_listed(titles)} could each be the {role}. Say which, with {options}.")
        return columns[0]

    def _question(self, places: Mapping[str, int]) -> int | None:
        """A question is optional, so a doubt about it does not stop the file."""
        # Beside a hypothesis or a claim, an `input` is a prompt, and a `query` is what found the evidence.
        is_answer = not self._is_named(places["hypothesis"], names.USUAL_NAMES["hypothesis"])
        for usual in (["question"], names.QUESTIONS if is_answer else []):
            free = [place for place in self._filled_columns(usual) if place not in places.values()]
            columns = self._distinct(list(filter(self._could_ask, free)))
            if len(columns) == 1:
                return columns[0]
        if columns:
            titles = _listed(self._table.header[place] for place in columns)
            self.notes.append(f"No question is read, as {titles} could each be it. Use --reader table:question=NAME.")
        return None

    def _could_ask(self, place: int) -> bool:
        return self._is_filled(place) and table_cells.holds_sentences(self._table, place)

    def _is_named(self, place: int, usual: Iterable[str]) -> bool:
        return _name_key(self._table.header[place]) in map(_name_key, usual)

    def _is_filled(self, place: int) -> bool:
        return any(row[place] not in (None, "") for row in self._table.rows)

    def _holds_words(self, place: int) -> bool:
        """Whether a column has more than numbers and times."""
        return not all(map(_is_numeric, self._sample(place)))

    def _holds_prose(self, place: int) -> bool:
        """Whether a column has more than numbers, times and labels."""
        return not all(_is_numeric(cell) or is_label(str(cell)) for cell in self._sample(place))

    def _sample(self, place: int) -> Iterator[Any]:
        cells = (row[place] for row in self._table.rows if row[place] not in (None, ""))
        return islice(cells, _ROWS_SAMPLED)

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
        missing = [role for role in _SENTENCE_ROLES if not any(self._has_role(each, role, _exists) for each in plain)]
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
    inside = f" Inside them are: {_listed(fields)}." if fields else ""
    return f"{_listed(own.values())}.{inside}"


def _listed(titles: Iterable[str]) -> str:
    return some_of(titles, _NAME_WIDTH)


def _name_key(title: str) -> str:
    return files.column_key(_WRAPPER.sub("", title))


def _exists(place: int) -> bool:
    return True


def _add_known_fields(table: files.Table, given_hypothesis: int | None) -> None:
    is_request = _has_chat_without_answer(table, given_hypothesis)
    unused = {"messages.user", "messages.assistant"} if is_request else {names.LAST_MESSAGE}
    paths = sorted(name for name in names.SENTENCE_NAMES - unused if "." in name)
    for place, title in enumerate(table.header):
        if title.lower() in names.WRAPPERS:
            known = set(map(files.column_key, names.SENTENCE_NAMES))
            paths += [f"{title}.{field}" for field in table.fields(place) if files.column_key(field) in known]
    for path in paths:
        with suppress(InputError):  # A column that nobody asked for must not stop the file.
            table.find_named(path)


def _has_chat_without_answer(table: files.Table, given_hypothesis: int | None) -> bool:
    """Whether `messages` is what was sent to the model: it ends with the user's turn, and the answer is elsewhere."""
    keys = list(map(files.column_key, table.header))
    if "messages" not in keys:
        return False
    chat = keys.index("messages")
    if given_hypothesis is None:
        is_elsewhere = not set(keys).isdisjoint(map(files.column_key, names.ANSWERS))
    else:
        is_elsewhere = table.origin(given_hypothesis)[0] != chat
    last_roles = (files.field_of(row[chat], ["-1", "role"]) for row in table.rows if row[chat])
    return is_elsewhere and all(role == "user" for role in last_roles)


def _is_numeric(cell: Any) -> bool:
    """Whether a cell is a number, a time, or a list of those."""
    if isinstance(cell, str):
        return bool(_NUMBER_OR_TIME.fullmatch(cell))
    if isinstance(cell, list | tuple):
        return bool(cell) and all(map(_is_numeric, cell))
    return not isinstance(cell, Mapping)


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
