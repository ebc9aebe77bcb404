"""Warning where an option that takes one value is given several."""

import copy
import re
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from rteframe.cli.reporting import say

_SPEC_WITH_OPTIONS = re.compile(r"[\w./-]+:.*=", re.DOTALL)
_AFTER_THE_NAME = re.compile(r"[^\w./-].*", re.DOTALL)


def _shown(value: str, option: TyperOption) -> str:
    """A spec's options may hold a secret, and so may an address."""
    secret = option.metavar in ("SPEC", "ADDRESS") or _SPEC_WITH_OPTIONS.match(value)
    return repr(_AFTER_THE_NAME.sub("…", value) if secret else value)


def _warn_of_dropped(command: TyperCommand | TyperGroup, context: Any, arguments: list[str]) -> None:
    # The parser keeps only an option's last value, so it is run again on a copy whose options may all repeat.
    collector = copy.copy(command)
    collector.params = list(map(copy.copy, command.params))
    options = (each for each in collector.params if isinstance(each, TyperOption))
    single = [option for option in options if not (option.multiple or option.is_flag or option.count)]
    for option in single:
        option.multiple = True
    given, *_ = collector.make_parser(context).parse_args(arguments)
    for option in single:
        values = given.get(option.name or "")
        if isinstance(values, list) and (dropped := [each for each in dict.fromkeys(values) if each != values[-1]]):
            shown = ", ".join(_shown(value, option) for value in dropped)
            say("warning", f"{option.opts[0]} takes one value, so the last is used. Dropped: {shown}.")


class _Watchful:
    def parse_args(self: Any, ctx: Any, args: list[str]) -> list[str]:
        arguments = list(args)
        rest: list[str] = super().parse_args(ctx, args)  # type: ignore[misc]
        if not ctx.resilient_parsing:  # That is, unless the shell is asking for completions.
            _warn_of_dropped(self, ctx, arguments)
        return rest


class _Command(_Watchful, TyperCommand):
    pass


class _Group(_Watchful, TyperGroup):
    pass


def warn_of_repeats(app: typer.Typer) -> None:
    """Have every command of the app warn, at any depth."""
    app.info.cls = _Group
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        if group.typer_instance:
            warn_of_repeats(group.typer_instance)
