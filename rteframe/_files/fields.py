"""Reaching into a cell by a path such as `meta.id`, `choices.0.text` or `messages.assistant`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rteframe._files.literals import parse_cell

# The roles of messages that have a `type` in place of a `role`.
_ROLE_OF_TYPE = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool"}


def splits_of(keys: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each way to cut a path into its first key and the rest. A key may contain dots, and the longest comes first."""
    for length in range(len(keys), 0, -1):
        yield ".".join(keys[:length]), keys[length:]


def field_of(cell: Any, keys: Sequence[str]) -> Any:
    """The value at some keys inside a cell, or None. Through a list it is the list of each item's values."""
    if not keys:
        return cell
    cell = parse_cell(cell)
    if isinstance(cell, Mapping):
        found = (field_of(cell[key], rest) for key, rest in splits_of(keys) if key in cell)
        return next((value for value in found if value is not None), None)
    if not isinstance(cell, list | tuple):
        return None
    if _is_index(keys[0]):
        index = int(keys[0])
        return field_of(cell[index], keys[1:]) if -len(cell) <= index < len(cell) else None
    if keys[0] in _roles(cell):
        return field_of(_said_by(keys[0], cell), keys[1:])
    values = [field_of(item, keys) for item in cell]
    if values and all(value is None for value in values):
        return None
    flat = []
    for value in values:
        flat.extend(value if isinstance(value, list) else [value])
    return flat


def _is_index(key: str) -> bool:
    return key.removeprefix("-").isdecimal()


def field_names(cell: Any) -> list[str]:
    """The keys that lead one step into a cell."""
    cell = parse_cell(cell)
    if isinstance(cell, list | tuple):
        return _roles(cell) or [str(key) for item in cell if isinstance(item, Mapping) for key in item]
    return list(map(str, cell)) if isinstance(cell, Mapping) else []


def one_for_each_item(cell: Any, keys: Sequence[str]) -> list[Any]:
    """Copies of a cell, in each of which the lists along a path are replaced by one of their items."""
    value = parse_cell(cell) if keys else cell
    if isinstance(value, Mapping):
        for key, rest in splits_of(keys):
            if key in value:
                return [{**value, key: item} for item in one_for_each_item(value[key], rest)]
    if not isinstance(value, list | tuple) or not value or _is_one_whole(value) or (keys and _is_index(keys[0])):
        return [cell]
    return [copy for item in value for copy in one_for_each_item(item, keys)]


def _is_one_whole(items: Sequence[Any]) -> bool:
    """Whether a list is a chat, or the parts of one message."""
    return bool(_roles(items) or text_of_parts(items))


def text_of_parts(content: Any) -> str | None:
    """The words of a message whose content is a list of typed parts, such as text and images. Otherwise None."""
    if not isinstance(content, list | tuple):
        return None
    if not all(isinstance(part, Mapping) and isinstance(part.get("type"), str) for part in content):
        return None
    return "\n".join(str(part.get("text") or "") for part in content if part["type"].endswith("text"))


def _role(message: Any) -> str | None:
    if not isinstance(message, Mapping):
        return None
    role = message.get("role")
    return role.lower() if isinstance(role, str) else _ROLE_OF_TYPE.get(str(message.get("type")))


def _roles(items: Sequence[Any]) -> list[str]:
    """The roles of a chat's messages, or an empty list if this is no chat. A call to a tool may have no role."""
    roles = [role for role in map(_role, items) if role]
    return roles if not {"user", "assistant"}.isdisjoint(roles) else []


def _said_by(role: str, chat: Sequence[Any]) -> Any:
    """The assistant's last message, the user's last words before it, or all the messages of any other role."""
    answers = [place for place, message in enumerate(chat) if _role(message) == "assistant"]
    if role == "assistant":
        return chat[answers[-1]]
    before = chat[: answers[-1]] if answers else chat
    messages = [message for message in before if _role(message) == role]
    if role != "user":
        return messages
    # A tool's result may come as a message of the user's that has no words.
    return next((message for message in reversed(messages) if text_of_parts(message.get("content")) != ""), None)
