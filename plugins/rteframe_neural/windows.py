"""Fitting a long text into a model, in overlapping windows."""

from typing import Any

from rteframe import InputError

Encoding = dict[str, list[int]]
# A tokenizer that does not know its limit reports a huge one.
_UNKNOWN_LIMIT = 10**9
_USUAL_LIMIT = 512
_SHORTEST_WINDOW = 8


def token_limit(tokenizer: Any, network: Any, otherwise: int = _USUAL_LIMIT) -> int:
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
        # The text's tokens are one stretch of the input, and what is around it stays as it is.
        first = specials[row].index(0)
        length = len(tokenizer(texts[row], add_special_tokens=False, verbose=False)["input_ids"])
        if (width := limit - (len(specials[row]) - length)) < _SHORTEST_WINDOW:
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
