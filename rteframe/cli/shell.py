"""Making commands of functions, with shared groups of options."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from rteframe.cli.reporting import reporting


class State:
    debug = False


def _is_group(annotation: Any) -> bool:
    return inspect.isclass(annotation) and hasattr(annotation, "_fields")


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command of a function. A parameter typed as a named tuple becomes an option for each field."""
    own = inspect.signature(function).parameters
    groups = {name: parameter.annotation for name, parameter in own.items() if _is_group(parameter.annotation)}
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = []
    # A group's options stand where the group does, since --help lists them in this order.
    for name, parameter in own.items():
        members = inspect.signature(groups[name]).parameters.values() if name in groups else [parameter]
        parameters += [member.replace(kind=keyword) for member in members]
    debug_option = Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")]
    parameters.append(inspect.Parameter("debug", keyword, default=False, annotation=debug_option))

    @functools.wraps(function)
    def command(debug: bool, **given: Any) -> None:
        with reporting(debug or State.debug):
            bundles = {name: group(*map(given.pop, group._fields)) for name, group in groups.items()}
            function(**given, **bundles)

    _sign(command, parameters)
    return command


def command_group(help: str, name: str, default: Callable[..., None]) -> typer.Typer:
    """A command with subcommands, of which `default` runs when none is named."""
    group = typer.Typer(help=help)
    group.command(name)(command := as_command(default))

    def alone(context: typer.Context, **given: Any) -> None:
        if context.invoked_subcommand is None:
            command(**given)
        elif any(given.values()):
            context.fail(f"Put the options after `{context.invoked_subcommand}`.")

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
    _sign(alone, [context, *inspect.signature(command).parameters.values()])
    group.callback(invoke_without_command=True)(alone)
    return group


def _sign(function: Callable[..., None], parameters: list[inspect.Parameter]) -> None:
    """Give a function the signature that Typer will read."""
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
