"""Making commands of functions. Several commands share groups of options, which Typer itself does not offer."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from rteframe.cli.help import App
from rteframe.cli.reporting import reporting

DebugFlag = Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")]
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


class State:
    """`debug` is set where --debug stands before the command's name."""

    debug = False


class OptionGroup:
    """Several options that a command receives as one argument."""

    def parameters(self) -> list[inspect.Parameter]:
        raise NotImplementedError

    def gather(self, values: dict[str, Any]) -> Any:
        """The argument, from the values of all the command's options."""
        raise NotImplementedError


class _NamedTupleGroup(OptionGroup):
    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self._kind).parameters.values())

    def gather(self, values: dict[str, Any]) -> Any:
        return self._kind(*(values[name] for name in self._kind._fields))


def _group_of(annotation: Any) -> OptionGroup | None:
    if inspect.isclass(annotation) and hasattr(annotation, "_fields"):
        return _NamedTupleGroup(annotation)
    marks = getattr(annotation, "__metadata__", ())
    return next((mark for mark in marks if isinstance(mark, OptionGroup)), None)


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is a named tuple, or is annotated with an `OptionGroup`, becomes several options."""
    own = inspect.signature(function).parameters
    groups = {name: _group_of(parameter.annotation) for name, parameter in own.items()}
    parameters = []
    for name, group in groups.items():
        members = group.parameters() if group else [own[name]]
        parameters += [member.replace(kind=_KEYWORD) for member in members]
    parameters.append(inspect.Parameter("debug", _KEYWORD, default=False, annotation=DebugFlag))

    @functools.wraps(function)
    def command(debug: bool, **values: Any) -> None:
        with reporting(debug or State.debug):
            function(**{name: group.gather(values) if group else values[name] for name, group in groups.items()})

    _set_signature(command, parameters)
    return command


def command_group(help: str, name: str, default: Callable[..., None]) -> typer.Typer:
    """A command with subcommands, of which `default` runs when none is named."""
    group = App(help=help)
    command = as_command(default)
    group.command(name)(command)

    def without_subcommand(context: typer.Context, **values: Any) -> None:
        if context.invoked_subcommand is None:
            command(**values)
        elif any(values.values()):
            context.fail(f"Put the options after `{context.invoked_subcommand}`.")

    context = inspect.Parameter("context", _KEYWORD, annotation=typer.Context)
    _set_signature(without_subcommand, [context, *inspect.signature(command).parameters.values()])
    group.callback(invoke_without_command=True)(without_subcommand)
    return group


def _set_signature(function: Callable[..., None], parameters: list[inspect.Parameter]) -> None:
    """Give a function the signature that Typer will read."""
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
