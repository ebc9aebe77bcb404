"""Which column of a table has which role. The column names of known corpora and logs are all here."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

from rteframe import InputError, files
from rteframe_builtin.readers.labels import some_of

_NamesByRole: TypeAlias = Mapping[str, tuple[str, ...]]

# Where a table has several names for one role, the earlier wins. A new name belongs in a family below, never here.
USUAL_NAMES: _NamesByRole = {
    "text": ("premise", "sentence1", "sentence_A", "text1", "text_a", "text", "context", "evidence", "t"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_B", "text2", "text_b", "claim", "h"),
    "label": ("gold_label", "gold", "label", "entailment_judgment", "entailment", "labels"),
    "id": ("id", "uid", "pair_id", "idx", "index"),
    "group": ("group", "task", "subtask", "genre"),
    "topic": ("topic", "topic_id"),
}
ROLES = (*USUAL_NAMES, "question")
_RETRIEVED = ("retrieved_contexts", "retrieval_context", "contexts")
_CLAIMS_FAMILY: _NamesByRole = {
    "text": (*_RETRIEVED, *USUAL_NAMES["text"], "doc", "document", "article", "knowledge"),
    "hypothesis": (*USUAL_NAMES["hypothesis"], "response", "answer", "actual_output", "summary"),
    "label": (*USUAL_NAMES["label"], "begin_label"),
}
# Tried in turn where the usual names find no text or no hypothesis, so they cannot change how such a table is read.
_FAMILIES: tuple[_NamesByRole, ...] = (
    _CLAIMS_FAMILY,
    # Beside anything but a summary, a source is as often the name of a corpus or a site.
    {"text": ("source",), "hypothesis": ("summary",)},
    {"text": ("sentence",), "hypothesis": ("question",)},
    {"text": ("question1",), "hypothesis": ("question2",), "label": (*USUAL_NAMES["label"], "is_duplicate")},
)
FAMILY_NAMES = {name for family in _FAMILIES for names in family.values() for name in names}
# The names by which `search` finds a corpus's texts, and `import` its gold labels.
SHARED_NAMES: _NamesByRole = {"text": ("premise", "sentence1"), "label": _CLAIMS_FAMILY["label"]}
_QUESTION_NAMES = ("question", "user_input", "input", "query")


def find_columns(table: files.Table, given: Mapping[str, int | None]) -> dict[str, int]:
    """The place of each role's column. `given` are those that the user chose, with None for no column."""
    places = _assign_roles(table, given, USUAL_NAMES, ())
    missing = [role for role in ("text", "hypothesis") if role not in places]
    if not missing:
        return places
    # A log has a field for everything that could be recorded, and null in those that were not.
    empty = {place for place in range(len(table.header)) if all(row[place] in (None, "") for row in table.rows)}
    for skipped in (empty, set()):
        for family in _FAMILIES:
            places = _assign_roles(table, given, {**USUAL_NAMES, "topic": (), **family}, skipped)
            if "text" in places and "hypothesis" in places:
                return places
    raise InputError(
        f"no {' or '.join(missing)} column was found among: {some_of(table.header)}. Name the columns with "
        "--reader table:text=NAME,hypothesis=NAME,label=NAME, or give their numbers if there is no header."
    )


def _assign_roles(
    table: files.Table, given: Mapping[str, int | None], names_by_role: _NamesByRole, skipped: Collection[int]
) -> dict[str, int]:
    """Each role that was not given gets the first column that has one of its names and is still free."""
    places = {role: place for role, place in given.items() if place is not None}
    for role, names in names_by_role.items():
        if role in given:
            continue
        for name in names:
            place = table.find(name)
            if place is not None and place not in skipped and place not in places.values():
                places[role] = place
                break
    return places


def question_place(table: files.Table, taken: Collection[int]) -> int | None:
    """The column in which a log has its questions: `question`, or else the only one with another usual name."""
    found = {
        name: place
        for place, name in enumerate(map(str.lower, table.header))
        if name in _QUESTION_NAMES and place not in taken and _holds_words(table, place)
    }
    if len(found) == 1:
        return found.popitem()[1]
    return found.get("question")


def _holds_words(table: files.Table, place: int) -> bool:
    cells = [row[place] for row in table.rows if row[place]]
    return bool(cells) and not any(isinstance(cell, list | tuple | dict) for cell in cells)
