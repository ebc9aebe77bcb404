"""Finding the sections of a text that are about a rival of a claim's subject.

Documents often come in parallel: "the Red line runs hourly" and "the Blue line runs at night". A model readily takes
the second as support for "the Red line runs at night". So where some section has the claim's subject, one that has
another name before the same word, and never names the subject, gives no evidence.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from rteframe_builtin.claims.english.vocabulary import FUNCTION_WORDS
from rteframe_builtin.claims.sources import Piece

_NAME_AND_NEXT_WORD = r"\b([A-ZÀ-Þ]\w*)(?=(?: (\w+))?)"


class Rivals:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._naming: dict[str, set[int]] = defaultdict(set)
        # For each word, the names that stand before it, with the sections in which they do.
        self._before: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for piece in pieces:
            words = "\n".join([*(pieces[place].words for place in piece.context), piece.words])
            for name, next_word in re.findall(_NAME_AND_NEXT_WORD, words):
                if name.lower() not in FUNCTION_WORDS:
                    self._naming[name.lower()].add(piece.section)
                    self._before[next_word.lower()][name.lower()].add(piece.section)

    def of(self, claim: str) -> set[int]:
        """The sections that are about a rival of the claim's first content word."""
        words = re.findall(r"\w+", claim.lower())
        place = next((place for place, word in enumerate(words[:-1]) if word not in FUNCTION_WORDS), None)
        if place is None:
            return set()
        subject, names = words[place], self._before.get(words[place + 1], {})
        if subject not in names:
            return set()
        rivals: set[int] = set().union(*names.values())
        return rivals.difference(*(self._naming[word] for word in words if word in names))
