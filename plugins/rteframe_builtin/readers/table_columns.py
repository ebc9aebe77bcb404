"""Which column of a table has which role."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

from rteframe import InputError, files
from rteframe_builtin.readers.labels import some_of

_Names: TypeAlias = Mapping[str, tuple[str, ...]]

# Where a table has several names for one role, the earlier wins. A new name belongs in a family below, never here.
USUAL: _Names = {
    "text": ("premise", "sentence1", "sentence_A", "text1", "text_a", "text", "context", "evidence", "t"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_B", "text2", "text_b", "claim", "h"),
    "label": ("gold_label", "gold", "label", "entailment_judgment", "entailment", "labels"),
    "id": ("id", "uid", "pair_id", "idx", "index"),
    "group": ("group", "task", "subtask", "genre"),
    "topic": ("topic", "topic_id"),
}
_RETRIEVED = ("retrieved_contexts", "retrieval_context", "contexts")
# Tried in turn where the usual names find no text or no hypothesis, so they cannot change how such a table is read.
_FAMILIES: tuple[_Names, ...] = (
    {
        "text": (*_RETRIEVED, *USUAL["text"], "doc", "document", "article", "knowledge"),
        "hypothesis": (*USUAL["hypothesis"], "response", "answer", "actual_output", "summary"),
        "label": (*USUAL["label"], "begin_label"),
    },
    # Beside anything but a summary, a source is as often the name of a corpus or a site.
    {"text": ("source",), "hypothesis": ("summary",)},
    {"text": ("sentence",), "hypothesis": ("question",)},
    {"text": ("question1",), "hypothesis": ("question2",), "label": (*USUAL["label"], "is_duplicate")},
)
FAMILY_NAMES = {name for family in _FAMILIES for names in family.values() for name in names}
_QUESTIONS = ("question", "user_input", "input", "query")


def question_column(header: Iterable[str], taken: Collection[int]) -> str | None:
    """The name of the column in which a RAG log has the questions that were answered. Reports show them."""
    for place, name in enumerate(header):
        if place not in taken and name.lower() in _QUESTIONS:
            return name
    return None


def named_column(table: files.Table, name: str) -> int | None:
    """The place of a column that is given by its number, its name, or the path to a nested field."""
    if name.isdecimal() and 0 < int(name) <= len(table.header):
        return int(name) - 1
    return table.add_field(name) if (place := table.find(name)) is None else place


def find_columns(table: files.Table, given: Mapping[str, int | None]) -> dict[str, int]:
    """The place of each role's column. `given` are those that the user chose, with None for no column."""
    places = _places(table, given, USUAL, ())
    if not (missing := [role for role in ("text", "hypothesis") if role not in places]):
        return places
    # A log has a field for everything that could be recorded, and null in those that were not.
    unused = {place for place in range(len(table.header)) if all(row[place] in (None, "") for row in table.rows)}
    for passed_over in (unused, set()):
        for family in _FAMILIES:
            if {"text", "hypothesis"} <= (
                places := _places(table, given, {**USUAL, "topic": (), **family}, passed_over)
            ).keys():
                return places
    raise InputError(
        f"no {' or '.join(missing)} column was found among: {some_of(table.header)}. Name the columns with "
        "--reader table:text=NAME,hypothesis=NAME,label=NAME, or give their numbers if there is no header."
    )


def _places(
    table: files.Table, given: Mapping[str, int | None], names: _Names, passed_over: Iterable[int]
) -> dict[str, int]:
    places = {role: place for role, place in given.items() if place is not None}
    for role in (role for role in names if role not in given):
        taken = {None, *passed_over, *places.values()}
        if (place := next((at for at in map(table.find, names[role]) if at not in taken), None)) is not None:
            places[role] = place
    return places
