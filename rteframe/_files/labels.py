"""The words that corpora and people use for labels."""

from collections.abc import Iterable

_POSITIVE = {"entailment", "entails", "entailed", "entail", "e", "yes", "y", "true", "supported", "supports"}
_NEGATIVE = {"not entailment", "no entailment", "non entailment", "nonentailment", "not entailed", "no", "false"}
_NEGATIVE |= {"unsupported", "not supported"}
_NEUTRAL = {"neutral", "n", "unknown", "not enough info"}
_CONTRADICTION = {"contradiction", "contradicts", "c", "refuted", "refutes"}
_UNLABELLED = {"", "-", "-1"}

FOLDED = (
    "Three-way labels were folded to entailment against the rest, "
    "so these figures cannot be set beside published three-way ones. --classes 3 keeps them apart."
)

_MEANINGS: dict[str, bool | None] = {
    **dict.fromkeys(_POSITIVE, True),
    **dict.fromkeys(_NEGATIVE | _NEUTRAL | _CONTRADICTION, False),
    **dict.fromkeys(_UNLABELLED),
}


def _plain(word: str) -> str:
    word = word.strip().lower()
    return word if word in _UNLABELLED else " ".join(word.replace("_", " ").replace("-", " ").split())


def parse_label(word: str) -> bool | None:
    """True for entailment, False for anything else, None for no label; KeyError for an unknown word.

    Integers are unknown words, as 0 is entailment in some corpora and 1 in others.
    """
    return _MEANINGS[_plain(word)]


def folding_note(words: Iterable[str]) -> list[str]:
    """A note for the dataset, where its label words are three-way."""
    met = set(map(_plain, set(words)))
    if met & _CONTRADICTION or "unknown" in met or (met & _NEUTRAL and met & _NEGATIVE):
        return [FOLDED]
    return []
