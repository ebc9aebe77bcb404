"""The values that a part's options get from its spec, checked and converted."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import shorten, suggestion
from rteframe._parts.entry import Entry
from rteframe._parts.options import Option
from rteframe._parts.spec import Written


def items_of(value: Any) -> Sequence[Any]:
    """The items of an option that is a list, or else its one value."""
    return value if isinstance(value, list | tuple) else [value]


def with_paths_changed(value: Any, change: Callable[[Path], Path]) -> Any:
    """An option's value with `change` applied to it, or to its items, where they are paths."""
    if isinstance(value, list | tuple):
        return type(value)(with_paths_changed(item, change) for item in value)
    return change(value) if isinstance(value, Path) else value


def option_values(
    entry: Entry, written: Mapping[str, Written], from_run: Mapping[str, Any], folder: Path | None
) -> dict[str, Any]:
    """A value for each option: the one that the spec gives, or else the run's, or else the default.

    Relative paths start from `folder`, or from the working folder if that is None.
    """
    options = entry.options
    if "classes" in written and "classes" in entry.tags.receives:
        raise InputError(f"{entry.kind} {entry.name} gets classes= from the run. Use --classes.")
    values = {name: option.default for name, option in options.items() if option.has_plain_default}
    values |= {name: value for name, value in from_run.items() if name in options}
    for name, text in written.items():
        _check_accepted(entry, name, written)
        if name in options and name != "expander":
            values[name] = _converted(entry, options[name], text, folder)
    for name, option in options.items():
        if option.required and name not in values:
            raise InputError(f"{entry.kind} {entry.name} needs an option: write {entry.name}:{name}=VALUE.")
        if name not in from_run and name != "expander":
            check_can_be_stored(entry, option, values.get(name))
    return values


def check_can_be_stored(entry: Entry, option: Option, value: Any) -> None:
    """Refuse a plain value whose type is unknown. A run would store it, and the type may be an alias of `Untracked`."""
    is_plain = isinstance(value, bool | int | float | str | Path | list | tuple)
    if is_plain and option.unresolved and not option.untracked:
        raise _unknown_type(entry, option)


def _unknown_type(entry: Entry, option: Option) -> InputError:
    return InputError(
        f"the type of the option {option.name}= of {entry} cannot be found: {option.unresolved}. "
        "Import or define that type at the top level of its module, outside `if TYPE_CHECKING:`."
    )


def _check_accepted(entry: Entry, name: str, written: Mapping[str, Written]) -> None:
    accepted = list(entry.options)
    if entry.reads_terms:
        accepted.append("normaliser")
    if name in accepted:
        return
    hint = suggestion(name, accepted) if accepted else "It takes none."
    scorer_options = [each for each in written if each in entry.options and entry.options[each].takes_scorer]
    if scorer_options:
        hint += f" An inner scorer's options go inside quotes: {scorer_options[0]}='NAME:a=1,b=2'."
    raise InputError(f"{entry.kind} {entry.name} has no option {name!r}. {hint}")


def _converted(entry: Entry, option: Option, written: Written, folder: Path | None) -> Any:
    if option.unresolved:
        raise _unknown_type(entry, option)
    where = f"{entry.kind} {entry.name}: {option.name}="
    try:
        value = option.convert(written)
    except ValueError:
        given = "" if option.untracked else f", not {shorten('+'.join(written))!r}"
        raise InputError(f"{where} takes {option.expected}{given}.") from None
    return with_paths_changed(value, partial(_located, option, where, folder))


def _located(option: Option, where: str, folder: Path | None, path: Path) -> Path:
    if folder:
        path = folder / path
    if not option.untracked and not path.exists():
        raise InputError(f"{where} names {path}, which does not exist.")
    return path
