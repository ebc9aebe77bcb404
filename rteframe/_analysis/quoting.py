"""Whether the name of a slice or group gives away a test sentence, or a part of one."""

from __future__ import annotations

from functools import cached_property

from attrs import frozen

from rteframe._base.arrays import Ints
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._data.words import word_pattern

# A category may share a word or two with some sentence by chance, but seldom this many in a row.
_WORDS_IN_A_ROW = 3
# A name of this many words is a sentence of its own, such as a question.
_WORDS_OF_A_SENTENCE = 6
_SENTENCE_ENDS = (".", "?", "!", "。")
# Shorter strings, such as `IE`, are in many sentences by chance.
_SHORTEST_QUOTE = 4
_PAIRS_TRIED = 200


def _words(text: str) -> str:
    return " ".join(word_pattern().findall(same_text(text)))


@frozen(slots=False, eq=False)
class QuoteFinder:
    side: Side

    @cached_property
    def _all_sentences(self) -> str:
        return "\n" + "\n".join(map(_words, self.side.layout.table.raws)) + "\n"

    def quotes(self, name: str, positions: Ints) -> bool:
        """`positions` are those of the pairs that go by this name."""
        plain = _words(name)
        words = plain.split()
        if len(words) >= _WORDS_OF_A_SENTENCE or (len(words) > 1 and name.rstrip().endswith(_SENTENCE_ENDS)):
            return True
        runs = (" ".join(words[at : at + _WORDS_IN_A_ROW]) for at in range(len(words) - _WORDS_IN_A_ROW + 1))
        if any(run in self._all_sentences for run in runs) or (plain and f"\n{plain}\n" in self._all_sentences):
            return True
        return len(plain) >= _SHORTEST_QUOTE and self._is_taken_from_its_pairs(plain, positions[:_PAIRS_TRIED])

    def _is_taken_from_its_pairs(self, plain: str, positions: Ints) -> bool:
        def overlaps(sentence: str) -> bool:
            own = _words(sentence)
            return plain in own or (len(own) >= _SHORTEST_QUOTE and own in plain)

        pairs = zip(*self.side.layout.strings(positions), strict=True)
        return 2 * sum(overlaps(text) or overlaps(hypothesis) for text, hypothesis in pairs) > len(positions)
