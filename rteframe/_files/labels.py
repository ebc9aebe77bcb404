"""The words that corpora and people use for labels."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

_Finest: TypeAlias = Literal["entailment", "neutral", "contradiction", False] | None

_POSITIVE = {"entailment", "entails", "entailed", "entail", "e", "yes", "y", "true"}
_POSITIVE |= {"supported", "supports", "support", "fully attributable", "consistent"}
_NEGATIVE = {"not entailment", "no entailment", "non entailment", "nonentailment", "not entailed", "no", "false"}
_NEGATIVE |= {"unsupported", "not supported", "partially supported", "not fully attributable", "generic"}
_NEGATIVE |= {"inconsistent"}
_NEUTRAL = {"neutral", "n", "unknown", "not enough info", "nei", "noinfo"}
_CONTRADICTION = {"contradiction", "contradicts", "contradict", "contradictory", "contradicted", "c"}
_CONTRADICTION |= {"refuted", "refutes", "refute"}
_UNLABELLED = {"", "-", "-1"}

FOLDED = (
    "Three-way labels were folded to entailment against the rest, "
    "so these figures cannot be set beside published three-way ones. --classes 3 keeps them apart."
)

_MEANINGS: dict[str, _Finest] = {
    **dict.fromkeys(_POSITIVE, "entailment"),
    **dict.fromkeys(_NEUTRAL, "neutral"),
    **dict.fromkeys(_CONTRADICTION, "contradiction"),
    **dict.fromkeys(_NEGATIVE, False),
    **dict.fromkeys(_UNLABELLED),
}


def _plain(word: str) -> str:
    word = word.strip().lower()
    return word if word in _UNLABELLED else " ".join(word.replace("_", " ").replace("-", " ").split())


def is_label_word(word: str) -> bool:
    return _plain(word) in _MEANINGS


def parse_label(word: str) -> bool | None:
    """True for entailment, False for anything else, None for no label; KeyError for an unknown word.

    Integers are unknown words, as 0 is entailment in some corpora and 1 in others.
    """
    return None if (meaning := _MEANINGS[_plain(word)]) is None else meaning == "entailment"


def parse_class(word: str, among: Iterable[str] = ()) -> _Finest:
    """As `parse_label`, but the class's name where the word tells it. False is a negative of either class.

    `among` are the distinct labels that it stands with: NO is a contradiction beside UNKNOWN, and N is no beside Y.
    """
    word = _plain(word)
    if word == "n" and {"y", "yes"}.intersection(map(_plain, among)):
        return False
    if word in ("no", "false") and (_NEUTRAL - {"n"}).intersection(map(_plain, among)):
        return "contradiction"
    return _MEANINGS[word]


def folding_note(words: Iterable[str]) -> list[str]:
    """A note for the dataset, where its label words are three-way."""
    known = _MEANINGS.keys() & map(_plain, set(words))
    negatives = {parse_class(word, known) for word in known} - {"entailment", None}
    return [FOLDED] if len(negatives) > 1 else []
