"""What surrounds every command: shared groups of options, messages on stderr, and the exit status."""

import functools
import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Annotated, Any

import typer

from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import describe_exception, logger, printable, redact


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_INPUT = 2
    INTERRUPTED = 130


class State:
    debug = False


def exit_status(error: BaseException) -> Exit:
    return Exit.WRONG_INPUT if isinstance(error, InputError) else Exit.FAILED


def say(kind: str, message: str) -> None:
    print(f"{kind}: {printable(redact(message))}".replace("\r", ""), file=sys.stderr)


class _Messages(logging.Handler):
    """Says each message once: every fold may have the same warning."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say({logging.INFO: "note", logging.WARNING: "warning"}.get(record.levelno, "error"), message)


@contextmanager
def _reporting(debug: bool) -> Iterator[None]:
    handler, level = _Messages(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    except typer.Exit:
        raise
    except KeyboardInterrupt:
        say("stopped", "interrupted.")
        raise typer.Exit(Exit.INTERRUPTED) from None
    except BrokenPipeError:
        # Whoever read the output has had enough; the flush at exit must not complain either.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if debug:
            import traceback

            say("debug", "".join(traceback.format_exception(error)))
        unexpected = f"{describe_exception(error)}. --debug shows where this came from."
        say("error", str(error) if isinstance(error, RteframeError) else unexpected)
        raise typer.Exit(exit_status(error)) from None
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = True


def _is_group(annotation: Any) -> bool:
    return inspect.isclass(annotation) and hasattr(annotation, "_fields")


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command of a function. A parameter typed as a named tuple becomes an option for each field."""
    own = inspect.signature(function).parameters
    groups = {name: parameter.annotation for name, parameter in own.items() if _is_group(parameter.annotation)}
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [parameter.replace(kind=keyword) for name, parameter in own.items() if name not in groups]
    for group in groups.values():
        parameters += [parameter.replace(kind=keyword) for parameter in inspect.signature(group).parameters.values()]
    debug_option = Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")]
    parameters.append(inspect.Parameter("debug", keyword, default=False, annotation=debug_option))

    @functools.wraps(function)
    def command(debug: bool, **given: Any) -> None:
        with _reporting(debug or State.debug):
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
