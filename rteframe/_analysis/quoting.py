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


def _reads_as_a_sentence(name: str) -> bool:
    words = len(_words(name).split())
    return words >= _WORDS_OF_A_SENTENCE or (words > 1 and name.rstrip().endswith(_SENTENCE_ENDS))


@frozen(slots=False, eq=False)
class QuoteFinder:
    """Finds the names that quote a side's sentences, whatever their case and punctuation."""

    side: Side

    @cached_property
    def _all_sentences(self) -> str:
        return "\n" + "\n".join(map(_words, self.side.layout.table.raws)) + "\n"

    def quotes(self, name: str, positions: Ints) -> bool:
        """Whether the name quotes the side. `positions` are those of the pairs that go by this name."""
        plain = _words(name)
        if _reads_as_a_sentence(name) or self._is_in_some_sentence(plain):
            return True
        return len(plain) >= _SHORTEST_QUOTE and self._is_taken_from_its_pairs(plain, positions[:_PAIRS_TRIED])

    def _is_in_some_sentence(self, plain: str) -> bool:
        """Whether the name is a whole sentence of the side, or shares a few words in a row with one."""
        if plain and f"\n{plain}\n" in self._all_sentences:
            return True
        words = plain.split()
        starts = range(len(words) - _WORDS_IN_A_ROW + 1)
        return any(" ".join(words[start : start + _WORDS_IN_A_ROW]) in self._all_sentences for start in starts)

    def _is_taken_from_its_pairs(self, plain: str, positions: Ints) -> bool:
        """Whether most of the pairs have a sentence that holds the name, or that the name holds."""

        def overlaps(sentence: str) -> bool:
            own = _words(sentence)
            return plain in own or (len(own) >= _SHORTEST_QUOTE and own in plain)

        pairs = zip(*self.side.layout.strings(positions), strict=True)
        return 2 * sum(overlaps(text) or overlaps(hypothesis) for text, hypothesis in pairs) > len(positions)
