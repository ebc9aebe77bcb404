"""Grouping a model's inputs into batches of similar length and limited size."""

import math
from collections.abc import Sequence
from typing import Any

# On a CPU, a larger batch is no faster for each token. It is slower once its attention scores outgrow the caches.
_CPU_TOKENS = 1024


def token_budget(network: Any) -> float:
    """The most tokens in a batch, padding included."""
    return _CPU_TOKENS if network.device.type == "cpu" else math.inf


def padding_is_harmless(tokenizer: Any, network: Any) -> bool:
    """Padding must be masked, be what the network takes for padding, and move no token's position."""
    return bool(
        "attention_mask" in tokenizer.model_input_names
        and tokenizer.pad_token_id == network.config.get_text_config().pad_token_id
        and tokenizer.padding_side == "right"
    )


def group(lengths: Sequence[int], most_inputs: int, most_tokens: float, padded: bool) -> list[list[int]]:
    """Each batch's places. Its inputs are of similar length or, where they are not `padded`, of equal length.

    An input of more than `most_tokens` is a batch by itself.
    """

    def has_room(batch: list[int], length: int) -> bool:
        if not padded and lengths[batch[0]] != length:
            return False
        return len(batch) < most_inputs and (len(batch) + 1) * length <= most_tokens

    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batches and has_room(batches[-1], lengths[place]):
            batches[-1].append(place)
        else:
            batches.append([place])
    return batches
