"""Which columns of another system's table hold its ids, its decisions and its scores."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import listing
from rteframe._files.header import Table, column_key
from rteframe._files.labels import is_label_word, parse_class

_ABSENT = "none"
_IDS = ("id", "pair_id", "uid", "idx", "index")
_SCORES = ("confidence", "score", "probability", "prob", "proba", "y_score", "y_prob", "y_proba")
_PREDICTIONS = ("predicted", "prediction", "pred", "y_pred", "predicted_label", "predicted_class")
# A name with one of these words in it, such as `roberta_pred`, says that a system wrote the column.
_PREDICTION_WORD = re.compile(r"\b(pred(s|icted|ict|ictions?|label)?|y ?(pred|hat)|model (output|label|answer))\b")
# A test file's own labels go by these names, and so do some systems' decisions.
_LABELS = ("decision", "label")
# These serve only where a table has nothing else.
_GOLD = ("gold_label", "gold", "entailment_judgment", "entailment", "labels", "begin_label")
_NEVER_PREDICTIONS = (*_GOLD, "gold_class", "y_true", "true_label", "ground_truth", "failed", "text", "hypothesis")
KNOWN_NAMES = (*_IDS, *_SCORES, *_PREDICTIONS, "model_output", *_LABELS, *_GOLD)


class Columns(NamedTuple):
    """The place of each role's column, and the name of each that was guessed and may be the gold instead."""

    places: dict[str, int]
    doubtful: dict[str, str]


def plain_label(cell: str) -> str:
    """`Yes.` is `yes`, and `1.0` is `1`."""
    return re.sub(r"(?<=\d)[.,]0+$", "", cell.strip().lower().removesuffix("."))


def _words(table: Table, place: int) -> list[str]:
    """A column's plain cells, or none where it holds nested data."""
    if any(isinstance(row[place], list | tuple | dict) for row in table.rows):
        return []
    return [plain_label(cell) for cell in table.column(place)]


def _distinct(table: Table, place: int) -> set[str]:
    return set(_words(table, place)) - {""}


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", word))


def _holds_scores(words: set[str]) -> bool:
    return all(map(_is_number, words)) and not all(word.removeprefix("-").isdecimal() for word in words)


def _may_hold_labels(words: set[str]) -> bool:
    return len(words) <= 3 or any(map(is_label_word, words))


def _names_predictions(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name)
    return bool(_PREDICTION_WORD.search(spaced.lower()))


def _where(table: Table, test: Callable[[str], object]) -> list[int]:
    return [place for place, name in enumerate(table.header) if test(name)]


def _ambiguous(table: Table, places: Sequence[int], role: str, source: str) -> InputError:
    noun = "decisions" if role == "label" else "scores"
    names = listing(table.header[place] for place in places)
    return InputError(
        f"{source}: several columns could hold the system's {noun}: {names}. Name one with --{role}-column."
    )


def _meanings(words: Sequence[str], classes: int) -> list[object]:
    """Equal for two columns that say the same, as `predicted` and `predicted_class` do of two classes."""
    if classes == 3:
        return list(words)
    return [parse_class(word) == "entailment" if is_label_word(word) else word for word in words]


def _prediction_column(table: Table, classes: int, source: str) -> int | None:
    named = [place for place in _where(table, _names_predictions) if not _holds_scores(_distinct(table, place))]
    likely = [place for place in named if _distinct(table, place) and _may_hold_labels(_distinct(table, place))]
    if classes == 3:
        likely = [place for place in likely if not _distinct(table, place) <= {"true", "false"}] or likely
    readings = [_meanings(_words(table, place), classes) for place in likely]
    if any(reading != readings[0] for reading in readings):
        raise _ambiguous(table, likely, "label", source)
    return next(iter(likely or named), None)


def _refuse_rivals(table: Table, chosen: int, taken: Sequence[int | None], source: str) -> None:
    """Beside another column of labels, `label` is more often the gold than a system's decision."""
    own = _distinct(table, chosen)
    rivals = []
    for place in _where(table, lambda name: column_key(name) not in map(column_key, _NEVER_PREDICTIONS)):
        words = _distinct(table, place)
        if (
            place != chosen
            and place not in taken
            and len(words) > 1
            and (words <= own or all(map(is_label_word, words)))
        ):
            rivals.append(place)
    if rivals:
        raise _ambiguous(table, [chosen, *rivals], "label", source)


def _score_column(table: Table, source: str) -> int | None:
    place = table.find(*_SCORES)
    if place is None:
        likely = [place for place in _where(table, _names_predictions) if _holds_scores(_distinct(table, place))]
        # One probability for each class says nothing of which is entailment's.
        return likely[0] if len(likely) == 1 else None
    # `predict` numbers a column whose name its input has too.
    numbered = re.compile(rf"{re.escape(table.header[place])}_\d+")
    if twins := _where(table, numbered.fullmatch):
        raise _ambiguous(table, [place, *twins], "score", source)
    return place


def _named_column(table: Table, role: str, name: str, source: str) -> int | None:
    place = table.find(name)
    if place is None and name != _ABSENT:
        raise InputError(
            f"{source}: has no {name!r} column among {listing(table.header)}. Name it with --{role}-column."
        )
    return place


def find_columns(table: Table, given: Mapping[str, str | None], classes: int, source: str) -> Columns:
    """`given` has the name that the user gave for each of the roles id, label and score, if any."""
    found = {role: _named_column(table, role, name, source) for role, name in given.items() if name}
    doubtful = []
    if "id" not in found:
        found["id"] = table.find(*_IDS)
        if found["id"] is None:
            raise InputError(
                f"{source}: has no 'id' column among {listing(table.header)}. "
                "Name it with --id-column, or give none where the rows are in the test data's order."
            )
    if "label" not in found:
        found["label"] = _prediction_column(table, classes, source)
    if "score" not in found:
        found["score"] = _score_column(table, source)
        if found["score"] is not None and column_key(table.header[found["score"]]) == "score":
            doubtful.append("score")
    if found["label"] is None and not given["label"]:
        usual = _LABELS if found["score"] is not None and classes == 2 else (*_LABELS, *_GOLD)
        found["label"] = place = table.find(*usual)
        if place is not None:
            _refuse_rivals(table, place, [found["id"], found["score"]], source)
            doubtful.append("label")
    if found["label"] is None and found["score"] is None:
        raise InputError(
            f"{source}: has neither labels nor scores among {listing(table.header)}. "
            "Use --label-column or --score-column."
        )
    places = {role: place for role in ("id", "label", "score") if (place := found[role]) is not None}
    return Columns(places, {role: table.header[places[role]] for role in doubtful})
