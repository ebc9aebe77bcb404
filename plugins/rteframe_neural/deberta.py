"""Sparing DeBERTa the relative positions that a short input cannot have.

Each of its layers projects, and attends to, all 512 distances between two tokens. An input of n tokens has
fewer than 2n of them, so the rest is wasted work.
"""

from contextlib import suppress
from functools import partial
from typing import Any


def _narrow(full_span: int, attention: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Before an attention layer runs, cut its relative positions down to the input's length."""
    span = min(full_span, arguments[0].shape[1])
    attention.pos_ebd_size = span
    return arguments, options | {"rel_embeddings": options["rel_embeddings"][full_span - span : full_span + span]}


def skip_unused_positions(network: Any, probe: Any) -> bool:
    """Whether the shortcut was installed. It uses the library's insides, so `probe` must keep its logits."""
    import torch

    spans = {module: module.pos_ebd_size for module in network.modules() if hasattr(module, "pos_ebd_size")}
    if not spans:
        return False
    with torch.inference_mode():
        expected = network(**probe).logits
        hooks = [
            module.register_forward_pre_hook(partial(_narrow, span), with_kwargs=True) for module, span in spans.items()
        ]
        tolerance = max(1e-4, 8 * torch.finfo(expected.dtype).eps)
        with suppress(LookupError, TypeError, RuntimeError):
            if torch.allclose(network(**probe).logits, expected, atol=tolerance):
                return True
    for hook, (module, span) in zip(hooks, spans.items(), strict=True):
        hook.remove()
        module.pos_ebd_size = span
    return False
