"""The words that corpora and people use for labels."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

# A class's name; False for a negative whose class is not told; None for no label.
Meaning: TypeAlias = Literal["entailment", "neutral", "contradiction", False] | None

_ENTAILMENT = {
    "entailment", "entails", "entailed", "entail", "e", "yes", "y", "true",
    "supported", "supports", "support", "fully attributable", "attributable", "consistent",
    "factual", "faithful", "grounded", "pass",
}  # fmt: skip
_NEUTRAL = {"neutral", "n", "unknown", "not enough info", "nei", "noinfo"}
_CONTRADICTION = {
    "contradiction", "contradicts", "contradict", "contradictory", "contradicted", "c",
    "refuted", "refutes", "refute",
}  # fmt: skip
_NEGATIVE = {
    "not entailment", "no entailment", "non entailment", "nonentailment", "not entailed", "no", "false",
    "unsupported", "not supported", "partially supported", "not fully attributable", "generic", "inconsistent",
    "not attributable", "hallucinated", "unfaithful", "ungrounded", "fail",
}  # fmt: skip
# The second line has missing values as pandas, R and spreadsheets write them.
_UNLABELLED = {
    "", "-", "--", "---", "-1",
    "nan", "na", "n/a", "null", "<na>", "#n/a", "#ref!", "#value!", "#name?", "#div/0!",
}  # fmt: skip
_MEANINGS: dict[str, Meaning] = {
    **dict.fromkeys(_ENTAILMENT, "entailment"),
    **dict.fromkeys(_NEUTRAL, "neutral"),
    **dict.fromkeys(_CONTRADICTION, "contradiction"),
    **dict.fromkeys(_NEGATIVE, False),
    **dict.fromkeys(_UNLABELLED),
}
_BETWEEN_WORDS = re.compile(r"(?<=[^\W_])[\s_-]+(?=[^\W_])")

FOLDED = (
    "Three-way labels were folded to entailment against the rest, "
    "so these figures cannot be set beside published three-way ones. --classes 3 keeps them apart."
)


@lru_cache(maxsize=256)  # A column has the same few labels in every row.
def normalise_label(word: str) -> str:
    """The form in which labels are compared, however they were typed.

    `Yes.` is `yes`, `NOT_ENTAILED` is `not entailed`, and `1.0`, `1,0` and `1E+00` are `1`.
    """
    word = unicodedata.normalize("NFKC", word).strip().lower().removesuffix(".").rstrip()
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return _BETWEEN_WORDS.sub(" ", word)
    return str(int(number)) if number.is_integer() else word


def is_label_word(word: str) -> bool:
    """Whether `parse_label` knows the word. Those that mean "no label" count too."""
    return normalise_label(word) in _MEANINGS


def parse_label(word: str) -> bool | None:
    """True for entailment, False for anything else, None for no label; KeyError for an unknown word.

    Integers are unknown words, as 0 is entailment in some corpora and 1 in others.
    """
    meaning = parse_class(word)
    if meaning is None:
        return None
    return meaning == "entailment"


def parse_class(word: str, among: Iterable[str] = ()) -> Meaning:
    """As `parse_label`, but the class's name where the word tells it. False is a negative of either class.

    `among` are the other labels of the same file. NO is a contradiction beside UNKNOWN, and N is no beside Y.
    """
    word = normalise_label(word)
    others = map(normalise_label, among)
    if word == "n" and not {"y", "yes"}.isdisjoint(others):
        return False
    if word in ("no", "false") and not (_NEUTRAL - {"n"}).isdisjoint(others):
        return "contradiction"
    return _MEANINGS[word]


def folding_note(words: Iterable[str]) -> list[str]:
    """A note for the dataset, where its label words are three-way."""
    known = [word for word in set(words) if is_label_word(word)]
    negatives = {parse_class(word, known) for word in known} - {"entailment", None}
    return [FOLDED] if len(negatives) > 1 else []
