"""Fitting a long text into a model, in overlapping windows."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from rteframe import InputError

Encoding = dict[str, list[int]]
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


def encode(tokenizer: Any, texts: list[str], hypotheses: list[str], limit: int, ids: Any) -> list[list[Encoding]]:
    """For each pair, the model's inputs: one, or one for each window of its text."""
    batch = tokenizer(texts, hypotheses, truncation=False, return_special_tokens_mask=True, verbose=False)
    specials = batch.pop("special_tokens_mask")
    encoded = []
    for row in range(len(texts)):
        whole: Encoding = {name: values[row] for name, values in batch.items()}
        if not whole["input_ids"]:  # A decoder adds no token of its own, and cannot read none.
            whole = dict(tokenizer(" "))
        if len(whole["input_ids"]) <= limit:
            encoded.append([whole])
            continue
        text_start = specials[row].index(0)
        text_length = len(tokenizer(texts[row], add_special_tokens=False, verbose=False)["input_ids"])
        width = limit - (len(specials[row]) - text_length)
        if width < _SHORTEST_WINDOW:
            raise InputError(
                f"the hypothesis of pair {ids[row]!r} leaves no room for its text in the model's {limit} tokens. "
                "Shorten it."
            )
        encoded.append(_windows(whole, slice(text_start, text_start + text_length), width))
    return encoded
