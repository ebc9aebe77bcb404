"""The data options as flags. They are made from the fields of `rteframe.Data`."""

import inspect
from collections.abc import Collection
from typing import Annotated, Any

import typer

import rteframe
from rteframe.cli.options import completer
from rteframe.cli.shell import OptionGroup

# A command's own parameters must not clash with these.
_PREFIX = "data_"


class DataFlags(OptionGroup):
    """Gives a command the keyword arguments of a `Data` that the user set. The value of a `repeated` one is a list."""

    def __init__(self, without: Collection[str] = (), repeated: Collection[str] = ()) -> None:
        self._without = without
        self._repeated = repeated

    def _fields(self) -> list[Any]:
        import attrs

        return [field for field in attrs.fields(rteframe.Data) if field.name not in self._without]

    def parameters(self) -> list[inspect.Parameter]:
        return [self._parameter(field) for field in self._fields()]

    def _parameter(self, field: Any) -> inspect.Parameter:
        about = field.metadata
        value_type, help = about["written_as"], about["help"]
        if field.name in self._repeated:
            value_type = list[value_type]  # type: ignore[valid-type]
            help += " May repeat."
        option = typer.Option(
            about.get("flag", f"--{field.name.replace('_', '-')}"),
            help=help,
            metavar=about["metavar"],
            autocompletion=completer(about["kind"]) if "kind" in about else None,
            rich_help_panel="Data",
        )
        return inspect.Parameter(
            _PREFIX + field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[value_type | None, option],
        )

    def gather(self, values: dict[str, Any]) -> dict[str, Any]:
        return {
            field.name: values[_PREFIX + field.name]
            for field in self._fields()
            if values[_PREFIX + field.name] not in (field.default, [])
        }


AllData = Annotated[dict[str, Any], DataFlags()]
TrainingData = Annotated[dict[str, Any], DataFlags(without=("test", "cv"))]
