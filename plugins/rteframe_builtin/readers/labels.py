"""What a file's labels mean. Integers are never guessed at."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from attrs import define

from rteframe import InputError, files, warn

Label: TypeAlias = Literal["entailment", "neutral", "contradiction", False] | None

_SHOWN = 15
# Two words that are this alike are one word, mistyped.
_MISSPELT = 0.88
# Labels that are missing, as pandas, R and spreadsheets write them.
_MISSING = {"nan", "na", "n/a", "null", "<na>", "#n/a", "#ref!", "#value!", "#name?", "#div/0!"}
_MEANING_OF_OPTION: dict[str, Label] = {
    "positive": "entailment",
    "neutral": "neutral",
    "contradiction": "contradiction",
    "unlabelled": None,
}


class Labels(NamedTuple):
    """Each pair's finest label, a description of how they were understood, and notes for the results."""

    values: list[Label]
    described: str
    notes: list[str]


@define(kw_only=True)
class OwnLabels:
    """The options by which a reader is told a file's own label words."""

    positive: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()
    contradiction: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()

    def read_labels(
        self, cells: Sequence[str], reader: str, where: Callable[[int], str], class_names: Sequence[str] = ()
    ) -> Labels:
        """`where` names the place of a cell, given its number. `class_names` spell out integers."""
        counts = Counter(cells)
        spelt = {str(number): plain_word(name) for number, name in enumerate(class_names)}
        words = {cell: spelt.get(plain_word(cell), plain_word(cell)) for cell in counts}
        named = self._named_meanings(words, set(spelt.values()))
        meanings = _usual(words)
        if self.positive:
            meanings = {cell: False if meaning == "entailment" else meaning for cell, meaning in meanings.items()}
        if self.positive and not (self.neutral or self.contradiction):
            meanings = {cell: meanings.get(cell, False) for cell in counts}
            # Beside 1, a -1 is the other class unless there is a third.
            if set(map(plain_word, self.positive)) == {"1"} and set(words.values()) <= {"1", "-1", ""}:
                meanings |= {cell: False for cell, word in words.items() if word == "-1"}
        meanings |= named
        if unknown := {cell: count for cell, count in counts.items() if cell not in meanings}:
            raise InputError(f"{where(cells.index(next(iter(unknown))))}: {self._refusal(unknown, reader)}")
        return Labels(
            list(map(meanings.__getitem__, cells)), _described(counts, meanings), self._notes(words, meanings)
        )

    def _named_meanings(self, words: Mapping[str, str], class_names: set[str]) -> dict[str, Label]:
        named: dict[str, Label] = {}
        for option, meaning in _MEANING_OF_OPTION.items():
            for given in getattr(self, option):
                # A class is named by its name or, failing that, by its number.
                key = plain_word(given)
                cells = [
                    c for c, word in words.items() if key == word or (key == plain_word(c) and key not in class_names)
                ]
                # A blind file has no word to match, and a side may well have no pair to set aside.
                if not cells and meaning and not set(words.values()) <= {"", "-", "-1"}:
                    message = f"{option}={given} matches no row. The labels are {some_of(words)}."
                    if option == "positive" and self._hides_positives(key, words):
                        raise InputError(f"{message} Name those that mean entailment, as the rest count as negative.")
                    warn(message)
                for cell in cells:
                    if named.setdefault(cell, meaning) != meaning:
                        raise InputError(f"the label {cell!r} is given two meanings. Name it in one option only.")
        return named

    def _hides_positives(self, unmatched: str, words: Mapping[str, str]) -> bool:
        """Whether a word of `positive` that matches no row is a mistake, and not just absent from this side."""
        positive = set(map(plain_word, self.positive))
        named = positive.union(map(plain_word, (*self.neutral, *self.contradiction, *self.unlabelled)))
        others = {cell: word for cell, word in words.items() if named.isdisjoint([word, plain_word(cell)])}
        usual = _usual(others)
        unknown = {word for cell, word in others.items() if cell not in usual}
        if any(positive.intersection([word, plain_word(cell)]) for cell, word in words.items()):
            return bool(difflib.get_close_matches(unmatched, unknown, cutoff=_MISSPELT))
        labels = unknown | {others[cell] for cell, meaning in usual.items() if meaning is not None}
        return "entailment" in usual.values() or (bool(unknown) and len(labels) > 1)

    def _notes(self, words: Mapping[str, str], meanings: Mapping[str, Label]) -> list[str]:
        notes = files.folding_note(word for cell, word in words.items() if meanings[cell] not in ("entailment", None))
        negative = sorted({words[cell] for cell, meaning in meanings.items() if meaning not in ("entailment", None)})
        if self.positive and negative and "entailment" not in meanings.values():
            notes.append(f"No row has the label {' or '.join(self.positive)} of positive=, so no pair is positive.")
        elif self.positive and len(negative) > 1 and False in meanings.values():
            notes.append(f"These labels all count as negative: {some_of(negative)}.")
            if all(map(str.isdecimal, negative)):
                notes += files.folding_note(["neutral", "contradiction"])
        return notes

    def _refusal(self, unknown: Mapping[str, int], reader: str) -> str:
        shown = [f"{cell[:30]!r} ({count:,})" for cell, count in Counter(unknown).most_common(_SHOWN)]
        listed = ", ".join(shown + ["..."] * (len(unknown) > _SHOWN))
        if not self.positive and all(plain_word(cell).isdecimal() for cell in unknown):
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


def plain_word(word: str) -> str:
    """A label or a split's name, however it was typed: `Yes.` is `yes`, and `1,0` and `1E+00` are `1`."""
    word = unicodedata.normalize("NFKC", word).strip().lower().removesuffix(".")
    with suppress(ValueError):
        if (number := float(word.replace(",", "."))).is_integer():
            return str(int(number))
    return word


def _usual(words: Mapping[str, str]) -> dict[str, Label]:
    """The meaning of each cell whose word is a usual one."""
    known = {word for word in set(words.values()) if is_label(word)}
    meanings = {word: None if word in _MISSING else files.parse_class(word, known) for word in known}
    return {cell: meanings[word] for cell, word in words.items() if word in known}


def is_label(word: str) -> bool:
    try:
        files.parse_label(word)
    except KeyError:
        return word in _MISSING
    return True


def _described(cells: Iterable[str], meanings: Mapping[str, Label]) -> str:
    kinds: dict[Label, str] = {"entailment": "positive", None: "unlabelled"}
    listed: dict[str, list[str]] = {"positive": [], "negative": [], "unlabelled": []}
    for cell in cells:
        listed[kinds.get(meanings[cell], "negative")].append(cell)
    return "; ".join(f"{kind}: {some_of(each)}" for kind, each in listed.items() if each)


def some_of(cells: Iterable[str]) -> str:
    """The first few cells, for a message."""
    shown = [repr(cell[:30]) for cell in islice(cells, _SHOWN + 1)]
    return ", ".join([*shown[:_SHOWN], "..."] if len(shown) > _SHOWN else shown)
