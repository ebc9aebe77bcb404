"""Which columns of another system's table hold its ids, its decisions and its scores."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from rteframe._base.errors import InputError
from rteframe._base.messages import listing
from rteframe._files.cells import is_nested
from rteframe._files.columns import column_key
from rteframe._files.labels import is_label_word, normalise_label, parse_label
from rteframe._files.table import Table

_NO_COLUMN = "none"
_ID_NAMES = ("id", "pair_id", "uid", "idx", "index")
_SCORE_NAMES = ("confidence", "score", "probability", "prob", "proba", "y_score", "y_prob", "y_proba")
_PREDICTION_NAMES = ("predicted", "prediction", "pred", "y_pred", "predicted_label", "predicted_class", "model_output")
# A name with one of these words in it, such as `roberta_pred`, says that a system wrote the column.
_PREDICTION_WORD = re.compile(r"\b(pred(s|icted|ict|ictions?|label)?|y ?(pred|hat)|model (output|label|answer))\b")
# A test file's own labels go by these names, and so do some systems' decisions.
_LABEL_NAMES = ("decision", "label")
_NEVER_PREDICTIONS = ("gold_class", "y_true", "true_label", "ground_truth", "failed", "text", "hypothesis")
# The names by which the header of a table of predictions is found.
KNOWN_NAMES = (*_ID_NAMES, *_SCORE_NAMES, *_PREDICTION_NAMES, *_LABEL_NAMES)

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+")


class PredictionColumns:
    """The columns of one table that have the roles `id`, `label` and `score`. A role may have none.

    `given` has the name that the user gave for a role, and the other roles are guessed. `gold_names` are the names
    that corpora give to their gold labels. `source` names the table in messages.
    """

    def __init__(
        self, table: Table, given: Mapping[str, str], gold_names: Sequence[str], classes: int, source: str
    ) -> None:
        self._table = table
        self._given = given
        self._gold_names = [name for name in gold_names if name not in _LABEL_NAMES]
        self._classes = classes
        self._source = source
        self._words_by_place: dict[int, list[str]] = {}
        self.places = self._find_places()
        self.names = {role: table.header[place] for role, place in self.places.items()}

    def cells(self, role: str) -> list[str] | None:
        return self._table.column(self.places[role]) if role in self.places else None

    def may_be_gold(self, role: str) -> bool:
        """Whether a column that agrees with the gold on every pair is likelier to be the gold than a perfect system.

        It is if the column was guessed, and either has a name that gold goes by or differs from another of labels.
        """
        if role in self._given or role not in self.places:
            return False
        if column_key(self.names[role]) in map(column_key, ["score", *_LABEL_NAMES, *self._gold_names]):
            return True
        place = self.places[role]
        return any(
            self._has_labels_like(other, place) and not _same_answers(self._words(other), self._words(place))
            for other in self._possible_rivals([place, self.places.get("id"), self.places.get("score")])
        )

    def _find_places(self) -> dict[str, int]:
        given = {role: self._given_column(role, name) for role, name in self._given.items()}
        ids = given["id"] if "id" in given else self._guess_ids()
        labels = given["label"] if "label" in given else self._guess_predictions()
        scores = given["score"] if "score" in given else self._guess_scores()
        if labels is None and "label" not in given:
            labels = self._guess_plain_labels(ids, scores)
        if labels is None and scores is None:
            raise InputError(
                f"{self._source}: has neither labels nor scores among {listing(self._table.header)}. "
                "Use --label-column or --score-column."
            )
        places = {"id": ids, "label": labels, "score": scores}
        return {role: place for role, place in places.items() if place is not None}

    def _given_column(self, role: str, name: str) -> int | None:
        place = self._table.find_named(name)
        if place is None and name != _NO_COLUMN:
            raise InputError(
                f"{self._source}: has no {name!r} column among {listing(self._table.header)}. "
                f"Name it with --{role}-column."
            )
        return place

    def _guess_ids(self) -> int:
        place = self._table.find(*_ID_NAMES)
        if place is None:
            raise InputError(
                f"{self._source}: has no 'id' column among {listing(self._table.header)}. "
                "Name it with --id-column, or give none where the rows are in the test data's order."
            )
        return place

    def _guess_predictions(self) -> int | None:
        """The column of labels whose name says that a system wrote it. Several must agree."""
        named = [place for place in self._named_as_predictions() if not _are_scores(self._distinct(place))]
        likely = [place for place in named if _may_be_labels(self._distinct(place))]
        if self._classes == 3:
            # An export has the two-way `predicted` beside `predicted_class`.
            three_way = [place for place in likely if not self._distinct(place) <= {"true", "false"}]
            likely = three_way or likely
        answers = [self._answers(place) for place in likely]
        if any(each != answers[0] for each in answers):
            raise self._ambiguity_error(likely, "label")
        return next(iter(likely or named), None)

    def _guess_plain_labels(self, ids: int | None, scores: int | None) -> int | None:
        """A column named `label` or the like. Beside another column of labels it is more often the gold."""
        scores_can_decide = scores is not None and self._classes == 2
        names = _LABEL_NAMES if scores_can_decide else (*_LABEL_NAMES, *self._gold_names)
        place = self._table.find(*names)
        if place is None:
            return None
        rivals = []
        for other in self._possible_rivals([place, ids, scores]):
            words = self._distinct(other)
            if len(words) > 1 and (words <= self._distinct(place) or all(map(is_label_word, words))):
                rivals.append(other)
        if rivals:
            raise self._ambiguity_error([place, *rivals], "label")
        return place

    def _guess_scores(self) -> int | None:
        place = self._table.find(*_SCORE_NAMES)
        if place is None:
            likely = [each for each in self._named_as_predictions() if _are_scores(self._distinct(each))]
            # One probability for each class says nothing of which is entailment's.
            return likely[0] if len(likely) == 1 else None
        # `predict` numbers a column whose name its input has too.
        numbered = re.compile(rf"{re.escape(self._table.header[place])}_\d+")
        copies = [other for other, name in enumerate(self._table.header) if numbered.fullmatch(name)]
        if copies:
            raise self._ambiguity_error([place, *copies], "score")
        return place

    def _named_as_predictions(self) -> list[int]:
        spaced_names = [_WORD_BOUNDARY.sub(" ", name).lower() for name in self._table.header]
        return [place for place, name in enumerate(spaced_names) if _PREDICTION_WORD.search(name)]

    def _possible_rivals(self, taken: Sequence[int | None]) -> list[int]:
        """The other columns whose names do not rule out a system's decisions."""
        ruled_out = set(map(column_key, [*self._gold_names, *_NEVER_PREDICTIONS]))
        columns = enumerate(self._table.header)
        return [place for place, name in columns if place not in taken and column_key(name) not in ruled_out]

    def _has_labels_like(self, place: int, chosen: int) -> bool:
        """Whether a column holds class numbers, or any label that is a usual one or is in the chosen column."""
        words = self._distinct(place)
        if words and words <= {"0", "1", "2"}:
            return True
        own = self._distinct(chosen) - {"0", "1", "2"}
        return any(word in own or (is_label_word(word) and parse_label(word) is not None) for word in words)

    def _words(self, place: int) -> list[str]:
        """A column's normalised cells, or none where it holds nested data."""
        if place not in self._words_by_place:
            nested = any(is_nested(row[place]) for row in self._table.rows)
            self._words_by_place[place] = [] if nested else list(map(normalise_label, self._table.column(place)))
        return self._words_by_place[place]

    def _distinct(self, place: int) -> set[str]:
        return set(self._words(place)) - {""}

    def _answers(self, place: int) -> Sequence[object]:
        """Equal for two columns that say the same, as `predicted` and `predicted_class` do of two classes."""
        if self._classes == 3:
            return self._words(place)
        return [bool(parse_label(word)) if is_label_word(word) else word for word in self._words(place)]

    def _ambiguity_error(self, places: Sequence[int], role: str) -> InputError:
        noun = "decisions" if role == "label" else "scores"
        names = listing(self._table.header[place] for place in places)
        return InputError(
            f"{self._source}: several columns could hold the system's {noun}: {names}. Name one with --{role}-column."
        )


def _are_scores(words: set[str]) -> bool:
    """Whether these are all numbers, and not all whole."""
    return all(map(_NUMBER.fullmatch, words)) and not all(word.removeprefix("-").isdecimal() for word in words)


def _may_be_labels(words: set[str]) -> bool:
    return 0 < len(words) <= 3 or any(map(is_label_word, words))


def _same_answers(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two columns differ only in their words for the classes, or in that one folds three classes to two."""
    combinations = set(zip(first, second, strict=True))
    fewer, more = sorted([len(set(first)), len(set(second))])
    return len(combinations) == more and fewer >= min(more, 2) and more <= 3
