"""Fitting a long text into a model, in overlapping windows."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from rteframe import InputError, Pairs
from rteframe_neural.inputs import Encoding, InputFormat

# A tokenizer that does not know its limit reports a huge one.
_UNKNOWN_LIMIT = 10**9
_USUAL_LIMIT = 512
_SHORTEST_WINDOW = 8


def token_limit(tokenizer: Any, network: Any, otherwise: int = _USUAL_LIMIT) -> int:
    """The most tokens that both the tokenizer and the network take."""
    positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or 0
    for name, table in network.named_modules():
        # RoBERTa's family counts positions from after its padding index.
        if name.endswith("position_embeddings") and getattr(table, "padding_idx", None) is not None:
            positions -= table.padding_idx + 1
            break
    known = [limit for limit in (tokenizer.model_max_length, positions) if 0 < limit < _UNKNOWN_LIMIT]
    return int(min(known, default=otherwise))


def window_starts(length: int, width: int) -> list[int]:
    """Windows that overlap by half, so that any passage of half a window is whole in one of them."""
    return [*range(0, length - width, max(width // 2, 1)), max(length - width, 0)]


def regroup(rows: Any, groups: Sequence[Sized]) -> list[Any]:
    """Split an array with a row for each window into an array for each sentence or pair."""
    ends = np.cumsum([len(group) for group in groups])
    return np.split(rows, ends[:-1])


def _windows(whole: Encoding, text: slice, width: int) -> list[Encoding]:
    """An input for each window of the text. The text's tokens are one stretch, and what is around them stays."""
    windows = []
    for offset in window_starts(text.stop - text.start, width):
        kept = slice(text.start + offset, text.start + offset + width)
        windows.append({name: ids[: text.start] + ids[kept] + ids[text.stop :] for name, ids in whole.items()})
    return windows


def encode(input_format: InputFormat, pairs: Pairs, limit: int) -> list[list[Encoding]]:
    """For each pair, the model's inputs: one, or one for each window of its text."""
    texts, hypotheses = pairs.texts.raw, pairs.hypotheses.raw
    encoded = []
    for row, whole in enumerate(input_format.encode(texts, hypotheses)):
        ids = whole["input_ids"]
        if not ids:  # A decoder adds no token of its own, and cannot read none.
            encoded.append(input_format.encode([" "], [""]))
        elif len(ids) <= limit:
            encoded.append([whole])
        else:
            text = input_format.text_span(texts[row], hypotheses[row], ids)
            width = limit - (len(ids) - (text.stop - text.start))
            if width < _SHORTEST_WINDOW:
                raise InputError(
                    f"the hypothesis of pair {pairs.ids[row]!r} leaves no room for its text in the model's {limit} "
                    "tokens. Shorten it."
                )
            encoded.append(_windows(whole, text, width))
    return encoded
