"""Fitting a long text into a model, in overlapping windows."""

from typing import Any

from rteframe import InputError

Encoding = dict[str, list[int]]
# A tokenizer that does not know its limit reports a huge one.
_UNKNOWN_LIMIT = 100_000
_USUAL_LIMIT = 512
_SHORTEST_WINDOW = 8


def token_limit(tokenizer: Any, config: Any) -> int:
    limits = [tokenizer.model_max_length, getattr(config, "max_position_embeddings", None)]
    known = [limit for limit in limits if isinstance(limit, int) and 0 < limit < _UNKNOWN_LIMIT]
    # RoBERTa's family keeps two positions for padding.
    return min(known, default=_USUAL_LIMIT) - 2 * (known == [_USUAL_LIMIT + 2])


def window_starts(length: int, width: int) -> list[int]:
    """Windows that overlap by half, so that any passage of half a window is whole in one of them."""
    return [*range(0, length - width, max(width // 2, 1)), max(length - width, 0)]


def encode(tokenizer: Any, texts: list[str], hypotheses: list[str], limit: int, ids: Any) -> list[list[Encoding]]:
    """For each pair, the model's inputs: one, or one for each window of its text."""
    batch = tokenizer(texts, hypotheses, truncation=False, verbose=False)
    encoded = []
    for row in range(len(texts)):
        whole: Encoding = {name: values[row] for name, values in batch.items()}
        if len(whole["input_ids"]) <= limit:
            encoded.append([whole])
            continue
        # The text's tokens are one stretch of the input, and what is around it stays as it is.
        sides = batch.sequence_ids(row)
        first, length = sides.index(0) if 0 in sides else 0, sides.count(0)
        if (width := limit - (len(sides) - length)) < _SHORTEST_WINDOW:
            raise InputError(
                f"the hypothesis of pair {ids[row]!r} leaves no room for its text in the model's {limit} tokens. "
                "Shorten it."
            )
        encoded.append(
            [
                {
                    name: v[:first] + v[first + start : first + start + width] + v[first + length :]
                    for name, v in whole.items()
                }
                for start in window_starts(length, width)
            ]
        )
    return encoded
