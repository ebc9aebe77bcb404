"""What a file's labels mean. Integers are never guessed at."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from attrs import define

from rteframe import InputError, files, warn

# A class's name; False for a negative whose class is not told; None for no label.
Label: TypeAlias = Literal["entailment", "neutral", "contradiction", False] | None

_MOST_SHOWN = 15
# Two words that are at least this similar are taken for one word, mistyped.
_TYPO_SIMILARITY = 0.88
# All that the label column of a blind test file holds.
_BLIND_LABELS = {"", "-", "-1"}
# Found in the name of a column in which true may mean that a pair is not entailed.
_BAD_NEWS = re.compile(
    r"halluc|contradict|refut|fabricat|conflict|error|wrong|mistake|false|fake|fail|flag|"
    r"(un|in|non|not)[\W_]?(support|faith|ground|consisten|correct|accura|factual|entail|attribut|true|valid)|"
    r"(?<![a-z])bad(?![a-z])|isbad"
)
_YES_WORDS = {"true", "yes", "y"}
_NO_WORDS = {"false", "no", "n"}


class Labels(NamedTuple):
    """Each pair's label, a description of how the labels were understood, and notes for the results."""

    values: list[Label]
    description: str
    notes: list[str]


@define(kw_only=True)
class LabelOptions:
    """The options by which a reader is told a file's own labels.

    In its methods a *cell* is a label as the file has it, and `words` gives each distinct cell's normalised form.
    """

    positive: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()
    contradiction: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()

    def named_labels(self) -> set[str]:
        """The labels in any of the four options, normalised."""
        return _normalised([*self.positive, *self.neutral, *self.contradiction, *self.unlabelled])

    def refuse_reversed(self, column: str, cells: Iterable[str]) -> None:
        """Raise where a column such as `is_hallucination` says true or false, and `positive` was not given."""
        if self.positive or not _BAD_NEWS.search(column.lower()):
            return
        words = _normalised(set(cells))
        if words & (_YES_WORDS | _NO_WORDS):
            no = min(words & _NO_WORDS, default="false")
            raise InputError(
                f"the name of the label column {column!r} suggests that true or yes marks a pair that is not "
                f"entailed. Say which label means entailment, as with --reader table:positive={no}."
            )

    def read_labels(
        self, cells: Sequence[str], reader: str, where: Callable[[int], str], class_names: Sequence[str] = ()
    ) -> Labels:
        """`where` names the place of a cell in the file, given its index. `class_names` spell out integers."""
        counts = Counter(cells)
        name_of_number = {str(number): files.normalise_label(name) for number, name in enumerate(class_names)}
        words = {}
        for cell in counts:
            word = files.normalise_label(cell)
            words[cell] = name_of_number.get(word, word)
        named = self._named_meanings(words, set(name_of_number.values()))
        meanings = self._default_meanings(words) | named
        unknown = Counter({cell: count for cell, count in counts.items() if cell not in meanings})
        if unknown:
            first = cells.index(next(iter(unknown)))
            raise InputError(f"{where(first)}: {self._unknown_labels_message(unknown, reader)}")
        return Labels([meanings[cell] for cell in cells], _describe(counts, meanings), self._notes(words, meanings))

    def _default_meanings(self, words: Mapping[str, str]) -> dict[str, Label]:
        """What each cell means unless an option names it. A cell whose meaning is unknown is left out."""
        meanings = _usual_meanings(words)
        if not self.positive:
            return meanings
        for cell, meaning in meanings.items():
            if meaning == "entailment":
                meanings[cell] = False
        if self.neutral or self.contradiction:
            return meanings
        # Beside 1, a -1 is the other class unless there is a third.
        minus_one_is_negative = _normalised(self.positive) == {"1"} and set(words.values()) <= {"1", "-1", ""}
        for cell, word in words.items():
            if cell not in meanings or (word == "-1" and minus_one_is_negative):
                meanings[cell] = False
        return meanings

    def _named_meanings(self, words: Mapping[str, str], class_names: set[str]) -> dict[str, Label]:
        """The meaning of each cell that an option names."""
        options: list[tuple[str, tuple[str, ...], Label]] = [
            ("positive", self.positive, "entailment"),
            ("neutral", self.neutral, "neutral"),
            ("contradiction", self.contradiction, "contradiction"),
            ("unlabelled", self.unlabelled, None),
        ]
        meanings: dict[str, Label] = {}
        for option, labels, meaning in options:
            for label in labels:
                cells = _cells_named(files.normalise_label(label), words, class_names)
                if not cells:
                    self._report_unmatched(option, label, words)
                for cell in cells:
                    if meanings.setdefault(cell, meaning) != meaning:
                        raise InputError(f"the label {cell!r} is given two meanings. Name it in one option only.")
        return meanings

    def _report_unmatched(self, option: str, label: str, words: Mapping[str, str]) -> None:
        # A side may well have no pair to set aside, and a blind file has no word to match.
        if option == "unlabelled" or set(words.values()) <= _BLIND_LABELS:
            return
        message = f"{option}={label} matches no row. The labels are {some_of(words)}."
        if option == "positive" and self._is_mistake(files.normalise_label(label), words):
            raise InputError(f"{message} Name those that mean entailment, as the rest count as negative.")
        warn(message)

    def _is_mistake(self, unmatched: str, words: Mapping[str, str]) -> bool:
        """Whether a word of `positive` that matches no row is a mistake, and not just absent from this side."""
        spellings = {cell: {word, files.normalise_label(cell)} for cell, word in words.items()}
        named = self.named_labels()
        unnamed = {cell: word for cell, word in words.items() if named.isdisjoint(spellings[cell])}
        usual = _usual_meanings(unnamed)
        unknown = {word for cell, word in unnamed.items() if cell not in usual}
        positive = _normalised(self.positive)
        if any(positive & spelling for spelling in spellings.values()):
            return bool(difflib.get_close_matches(unmatched, unknown, cutoff=_TYPO_SIMILARITY))
        labels = unknown | {unnamed[cell] for cell, meaning in usual.items() if meaning is not None}
        return "entailment" in usual.values() or (bool(unknown) and len(labels) > 1)

    def _notes(self, words: Mapping[str, str], meanings: Mapping[str, Label]) -> list[str]:
        negative = sorted({words[cell] for cell, meaning in meanings.items() if meaning not in ("entailment", None)})
        notes = files.folding_note(negative)
        if not self.positive:
            return notes
        if negative and "entailment" not in meanings.values():
            notes.append(f"No row has the label {' or '.join(self.positive)} of positive=, so no pair is positive.")
        elif len(negative) > 1 and False in meanings.values():
            notes.append(f"These labels all count as negative: {some_of(negative)}.")
            if all(map(str.isdecimal, negative)):
                notes += files.folding_note(["neutral", "contradiction"])
        return notes

    def _unknown_labels_message(self, unknown: Counter[str], reader: str) -> str:
        listed = _first_few(f"{cell[:30]!r} ({count:,})" for cell, count in unknown.most_common())
        if not self.positive and all(map(str.isdecimal, _normalised(unknown))):
            return (
                f"the labels are integers, with these counts: {listed}. Corpora disagree on which means entailment: "
                "0 in Hugging Face's GLUE and SNLI, 1 in most others. "
                f"Say which with --reader {reader}:positive=0 or --reader {reader}:positive=1."
            )
        if self.neutral or self.contradiction:
            advice = "Add each to positive=, neutral=, contradiction= or unlabelled=."
        else:
            advice = (
                f"Correct them, or name all that mean entailment with --reader {reader}:positive=LABEL+LABEL, "
                "which makes the rest negative. unlabelled=LABEL sets pairs aside."
            )
        return f"unknown labels, with their counts: {listed}. {advice}"


def is_label(word: str) -> bool:
    """Whether this is one of the usual label words, or means "no label"."""
    try:
        files.parse_class(word)
    except KeyError:
        return False
    return True


def _normalised(labels: Iterable[str]) -> set[str]:
    return set(map(files.normalise_label, labels))


def _cells_named(label: str, words: Mapping[str, str], class_names: set[str]) -> list[str]:
    """The cells that a normalised label stands for. A class is named by its name or, failing that, by its number."""
    if label in class_names:
        return [cell for cell, word in words.items() if word == label]
    return [cell for cell, word in words.items() if label in (word, files.normalise_label(cell))]


def _usual_meanings(words: Mapping[str, str]) -> dict[str, Label]:
    """The meaning of each cell whose word is a usual one."""
    known = {word for word in words.values() if is_label(word)}
    return {cell: files.parse_class(word, known) for cell, word in words.items() if word in known}


def _describe(cells: Iterable[str], meanings: Mapping[str, Label]) -> str:
    kind_of_meaning: dict[Label, str] = {"entailment": "positive", None: "unlabelled"}
    cells_of_kind: dict[str, list[str]] = {"positive": [], "negative": [], "unlabelled": []}
    for cell in cells:
        kind = kind_of_meaning.get(meanings[cell], "negative")
        cells_of_kind[kind].append(cell)
    return "; ".join(f"{kind}: {some_of(own)}" for kind, own in cells_of_kind.items() if own)


def some_of(cells: Iterable[str], width: int = 30) -> str:
    """The first few cells, quoted and cut to a width, for a message."""
    return _first_few(repr(cell[:width]) for cell in cells)


def _first_few(items: Iterable[str]) -> str:
    shown = list(islice(items, _MOST_SHOWN + 1))
    if len(shown) > _MOST_SHOWN:
        shown[-1] = "..."
    return ", ".join(shown)
