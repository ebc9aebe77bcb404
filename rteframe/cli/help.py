"""How --help lists a command's options: the few that most people need, and then the rest in named groups."""

from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption


class _Layout(NamedTuple):
    # The flags to show first, in this order.
    main: str = ""
    # The title for the command's other options, where their declarations name no group.
    own_group: str = "Options"


_LAYOUTS = {
    "run": _Layout("--scorer --preset --data --train --test --cv --name", own_group="Output"),
    "sweep": _Layout("--scorer --preset --data --train --test --cv --output", own_group="Sweep"),
    "leaderboard": _Layout("--data --metric --baseline --by --output", own_group="Leaderboard"),
    "compare": _Layout("--metric --by --fail-if-worse --output", own_group="Output"),
    "explain": _Layout("--by --top --output"),
    "audit": _Layout("--output --by --labels --fail-above --fail-if-worse --preset --fitted", own_group="Audit"),
    "predict": _Layout("--fitted --preset --scorer --train --output", own_group="Output"),
    "score": _Layout("--scorer --text --hypothesis --output"),
    "search": _Layout("--queries --self --mutual --top --min-score --output", own_group="Reading the collection"),
    "export": _Layout("--output --format", own_group="Output"),
    "import": _Layout("--data --test --name", own_group="Reading the predictions"),
    "data show": _Layout("--reader --side"),
    "plugins show": _Layout("--plugin"),
    "plugins check": _Layout("--plugin --sample"),
}
_MAIN_GROUP = "Main options"
# These follow the main options and the command's own group.
_SHARED_GROUPS = ["System", "Data", "Output", "Setup", "Help"]
_HELP_FLAGS = {"--help", "--debug"}


def _command_name(context: Any) -> str:
    """Such as "data show". The context's own `command_path` asks for the parameters, and so cannot be used here."""
    if context.parent is None:
        return ""
    return f"{_command_name(context.parent)} {context.info_name}".strip()


def _arranged(parameters: list[Any], context: Any) -> list[Any]:
    """Typer shows each group where its first option stands."""
    layout = _LAYOUTS.get(_command_name(context), _Layout())
    main = layout.main.split()

    def place(option: TyperOption) -> tuple[int, int]:
        if option.opts[0] in main:
            return -2, main.index(option.opts[0])
        if option.rich_help_panel in _SHARED_GROUPS:
            return _SHARED_GROUPS.index(option.rich_help_panel), 0
        return -1, 0

    options = [parameter for parameter in parameters if parameter.param_type_name == "option"]
    for option in options:
        if option.is_flag:
            # Typer would show the flag as taking <bool>.
            option.metavar = ""
        if option.opts[0] in main:
            option.rich_help_panel = _MAIN_GROUP
        elif _HELP_FLAGS.intersection(option.opts) and layout.main:
            option.rich_help_panel = "Help"
        elif getattr(option, "rich_help_panel", None) is None:  # In an older Typer, --help lacks the attribute.
            option.rich_help_panel = layout.own_group
    arguments = [parameter for parameter in parameters if parameter not in options]
    return [*arguments, *sorted(options, key=place)]


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _arranged(super().get_params(ctx), ctx)


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _arranged(super().get_params(ctx), ctx)


class App(typer.Typer):
    """A Typer app whose own help, and that of its commands, is arranged in this way."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(cls=_Group, **settings)

    def command(self, name: str | None = None, **settings: Any) -> Any:
        return super().command(name, cls=_Command, **settings)
