"""Finding a column by its name. Letter case, spaces and punctuation do not matter."""

from collections.abc import Iterable

from rteframe._base.errors import InputError


def column_key(name: object) -> str:
    """The form in which names are compared: `Pair ID` and `pair_id` are both `pairid`."""
    return "".join(filter(str.isalnum, str(name).casefold())) or str(name)


def find_column(header: Iterable[str], *names: str) -> int | None:
    """The index of the column that has the first of these names, or None. A name that fits several is an error."""
    keys = [column_key(title) for title in header]
    for name in names:
        key = column_key(name)
        if keys.count(key) > 1:
            raise InputError(f"several columns are named {name!r}. Rename one, or give it by number.")
        if key in keys:
            return keys.index(key)
    return None


def find_named_column(header: Iterable[str], name: str) -> int | None:
    """As `find_column`, for a name that the user typed: its exact spelling tells `Topic` from `topic`."""
    titles = list(header)
    if titles.count(name) == 1:
        return titles.index(name)
    return find_column(titles, name)
