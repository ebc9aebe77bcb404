"""`Data`: what a user asks to train and test on.

Its fields are the one declaration of the data options. The command line's flags and an experiment file's keys are
made from their metadata.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

from rteframe._base.errors import InputError

DEFAULT_LANGUAGE = "english"
# A number of folds, or one fold for each group.
Folds: TypeAlias = int | Literal["group"]


def _about(written_as: type, metavar: str, help: str, **more: str) -> dict[str, Any]:
    """`more` can give a `flag` that differs from the field's name, and the `kind` of part that a value names."""
    return {"written_as": written_as, "metavar": metavar, "help": help, **more}


def _reader(help: str) -> dict[str, Any]:
    return _about(str, "SPEC", help, kind="reader")


def _lower_case(name: str) -> str:
    return name.lower()


def _folds(given: int | str | None) -> Folds | None:
    if given is None:
        return None
    if given == "group":
        return "group"
    if not str(given).isdecimal() or int(given) < 2:
        raise InputError(f"--cv takes a number of folds from 2 up, or the word group, not {given!r}.")
    return int(given)


@frozen(eq=False)
class Data:
    """What to train and test on: a dataset's `name`, or your own `train` and `test`, or a mix.

    Each set is a path, a `Dataset`, a DataFrame, a Hugging Face dataset, or an iterable of mappings or of
    `(text, hypothesis, label)`. With `cv`, the training set is cross-validated in place of testing.
    `classes=3` keeps neutral and contradiction apart. Pairs with one value in the column `unit` are related: they stay
    in one fold, and are resampled together. `train_reader`, `test_reader` and `train_limit` concern one set alone.
    """

    name: str | None = field(
        default=None, metadata=_about(str, "NAME", "A named dataset, such as rte3.", flag="--data", kind="dataset")
    )
    train: Any = field(
        default=None,
        kw_only=True,
        repr=False,
        metadata=_about(Path, "PATH", "Your own training set: a file or folder."),
    )
    test: Any = field(
        default=None, kw_only=True, repr=False, metadata=_about(Path, "PATH", "Your own test set: a file or folder.")
    )
    cv: Folds | None = field(
        default=None,
        kw_only=True,
        converter=_folds,
        metadata=_about(str, "K|group", "Cross-validate in K folds, or leave one group out."),
    )
    reader: Any = field(
        default=None, kw_only=True, repr=False, metadata=_reader("Choose the reader, or give it options.")
    )
    limit: int | None = field(
        default=None, kw_only=True, metadata=_about(int, "N", "Use a random sample of about N pairs.")
    )
    language: str = field(
        default=DEFAULT_LANGUAGE,
        kw_only=True,
        converter=_lower_case,
        metadata=_about(str, "NAME", "The language of the texts, such as german or de."),
    )
    classes: int = field(
        default=2, kw_only=True, metadata=_about(int, "2|3", "3 keeps neutral and contradiction apart.")
    )
    train_reader: Any = field(
        default=None, kw_only=True, repr=False, metadata=_reader("The reader for the training set only.")
    )
    test_reader: Any = field(
        default=None, kw_only=True, repr=False, metadata=_reader("The reader for the test set only.")
    )
    train_limit: int | None = field(
        default=None, kw_only=True, metadata=_about(int, "N", "Train on a sample of about N pairs.")
    )
    unit: str | None = field(
        default=None,
        kw_only=True,
        metadata=_about(str, "COLUMN", "Treat pairs with the same value in this column as related."),
    )

    def __attrs_post_init__(self) -> None:
        for flag, limit in (("--limit", self.limit), ("--train-limit", self.train_limit)):
            if limit is not None and limit < 1:
                raise InputError(f"{flag} takes a number of pairs from 1 up, not {limit}.")
        if self.classes not in (2, 3):
            raise InputError(f"--classes takes 2 or 3, not {self.classes}.")
        if self.unit is not None and not (isinstance(self.unit, str) and self.unit.strip()):
            raise InputError("--unit takes the name of one column.")


def as_data(given: Data | str | None) -> Data:
    if given is None or isinstance(given, str):
        return Data(given)
    if not isinstance(given, Data):
        raise InputError("data must be a dataset's name or rteframe.Data(train=..., test=...).")
    return given
