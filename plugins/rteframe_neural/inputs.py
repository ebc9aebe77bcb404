"""Turning a pair into a model's tokens: as two sequences, or as one string that a template lays out."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Protocol

from attrs import frozen

from rteframe_neural.tokens import special_starts

Encoding = dict[str, list[int]]
_SLOT = re.compile(r"\{(text|hypothesis)\}")


class InputFormat(Protocol):
    def encode(self, texts: list[str], hypotheses: list[str]) -> list[Encoding]:
        """Each pair's tokens, however many they are."""

    def text_span(self, text: str, hypothesis: str, ids: list[int]) -> slice:
        """Where the text lies among a pair's tokens."""


def shared_start(first: Sequence[int], second: Sequence[int]) -> int:
    """How many tokens two sequences start with in common."""
    return len(list(takewhile(lambda both: both[0] == both[1], zip(first, second, strict=False))))


def _rows(batch: Any) -> list[Encoding]:
    return [dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)]


@frozen
class TwoSequences:
    """The tokenizer's own layout of a pair, which NLI models are trained on."""

    tokenizer: Any

    def encode(self, texts: list[str], hypotheses: list[str]) -> list[Encoding]:
        return _rows(self.tokenizer(texts, hypotheses, truncation=False, verbose=False))

    def text_span(self, text: str, hypothesis: str, ids: list[int]) -> slice:
        marked = self.tokenizer([text], [hypothesis], truncation=False, return_special_tokens_mask=True, verbose=False)
        start = marked["special_tokens_mask"][0].index(0)
        length = len(self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
        return slice(start, start + length)


def check_template(template: str) -> None:
    slots = _SLOT.findall(template)
    if slots.count("text") != 1 or "hypothesis" not in slots:
        raise ValueError("template= needs {text} once, and {hypothesis}, where each pair's words go.")


@frozen
class Templated:
    """One string. A special token in the template is the model's own, and one in a pair's words is only text."""

    tokenizer: Any
    template: str

    def encode(self, texts: list[str], hypotheses: list[str]) -> list[Encoding]:
        special = re.compile(special_starts(self.tokenizer.added_tokens_decoder.values()))
        strings = [self._fill(text, hypothesis, special) for text, hypothesis in zip(texts, hypotheses, strict=True)]
        return _rows(self.tokenizer(strings, truncation=False, split_special_tokens=False, verbose=False))

    def _fill(self, text: str, hypothesis: str, special: re.Pattern[str]) -> str:
        # With a space after its first character, `</s>` is no longer that token.
        words = {"text": special.sub(r"\g<0> ", text), "hypothesis": special.sub(r"\g<0> ", hypothesis)}
        return _SLOT.sub(lambda slot: words[slot[1]], self.template.replace(r"\n", "\n"))

    def text_span(self, text: str, hypothesis: str, ids: list[int]) -> slice:
        """The tokens that the input would not have without its text."""
        frame = self.encode([""], [hypothesis])[0]["input_ids"]
        return slice(shared_start(ids, frame), len(ids) - shared_start(ids[::-1], frame[::-1]))
