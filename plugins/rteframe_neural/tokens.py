"""Making sure that a tokenizer knows words, and takes no user's `</s>` or `[SEP]` for its own token."""

import re
from collections.abc import Iterable
from typing import Any

from rteframe import ResourceError


def require_vocabulary(tokenizer: Any, model: str) -> None:
    """Without its files, transformers makes a tokenizer of the special tokens and at most a word boundary."""
    if len(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()) <= 1:
        raise ResourceError(
            f"the model {model!r} has no tokenizer files, so every word would be unknown to it. "
            "Save them beside it, with tokenizer.save_pretrained(FOLDER)."
        )


def special_starts(added_tokens: Iterable[Any]) -> str:
    """A pattern for the first character of any special token: text that is cut after it no longer spells one."""
    specials = [token.content for token in added_tokens if token.special and len(token.content) > 1]
    return "|".join(f"{re.escape(each[0])}(?={re.escape(each[1:])})" for each in specials) or "(?!)"


def read_specials_as_text(tokenizer: Any) -> None:
    from tokenizers import Regex, models, pre_tokenizers

    tokenizer.split_special_tokens = True
    backend = getattr(tokenizer, "backend_tokenizer", None)
    # DeBERTa's and XLM-R's vocabularies also hold them as ordinary pieces, which that setting does not stop.
    if backend is not None and isinstance(backend.model, models.Unigram):
        starts = Regex(special_starts(tokenizer.added_tokens_decoder.values()))
        cut = pre_tokenizers.Split(starts, "merged_with_previous")
        if backend.pre_tokenizer is None:
            backend.pre_tokenizer = cut
        else:
            backend.pre_tokenizer = pre_tokenizers.Sequence([backend.pre_tokenizer, cut])
