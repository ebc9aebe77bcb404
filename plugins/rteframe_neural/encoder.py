"""A loaded sentence-transformers model, with the vectors of the sentences that it met last."""

import functools
import hashlib
import re
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rteframe import ResourceError
from rteframe_neural import models, tokens
from rteframe_neural.windows import regroup, token_limit, window_starts

Role: TypeAlias = Literal["query", "document"]
# A row for each window of a sentence.
Vectors: TypeAlias = NDArray[np.float32]

SENTENCES_KEPT = 20_000
_PROMPT_NAMES: dict[Role, tuple[str, ...]] = {"query": ("query",), "document": ("document", "passage", "corpus")}
# A window that starts inside a word may take a few tokens more when it is split again.
_SLACK = 4
# Earlier major versions of sentence-transformers run a folder's code, whatever `trust_remote_code` says.
_FIRST_SAFE_VERSION = 6


def _prompt_for(network: Any, role: Role) -> str:
    # The library fills in empty prompts, which would hide a "passage" prompt or the default one.
    for name in (*_PROMPT_NAMES[role], network.default_prompt_name):
        if network.prompts.get(name):
            return str(network.prompts[name])
    return ""


class _Input:
    """How a model takes the sentences of one role."""

    def __init__(self, network: Any, role: Role, model: str) -> None:
        from tokenizers import Tokenizer

        self.prompt = _prompt_for(network, role)
        routes = getattr(network[0], "sub_modules", {})
        module = routes[role][0] if role in routes else network[0]
        self._tokenizer = module.tokenizer
        # The most tokens that a sentence may have, or None if any length fits.
        self._width: int | None = None
        added_tokens = {}
        if hasattr(module, "auto_model"):
            tokens.require_vocabulary(self._tokenizer, model)
            stated = getattr(module, f"{role}_length", None) or module.max_seq_length
            limit = min(stated, token_limit(self._tokenizer, module.auto_model, stated))
            self._width = limit - len(self._tokenizer(self.prompt)["input_ids"])
            added_tokens = self._tokenizer.added_tokens_decoder
        elif isinstance(self._tokenizer, Tokenizer):  # Static embeddings are averaged, so any length fits.
            self._tokenizer.no_truncation()
            added_tokens = self._tokenizer.get_added_tokens_decoder()
        self._special_starts = re.compile(tokens.special_starts(added_tokens.values()))
        has_routes = any(hasattr(each, "sub_modules") for each in network)
        self._treatment = (self.prompt, self._width, role if has_routes else "")

    def key(self, sentence: str) -> bytes:
        """A key for the sentence's vectors. Most models treat both roles alike, and then the roles share keys."""
        return hashlib.sha256(repr((self._treatment, sentence)).encode()).digest()

    def pieces(self, sentence: str) -> list[str]:
        """The sentence, or overlapping windows of it where it is too long."""
        # A space breaks up a special token. The tokenizer must still know them, as a prompt may hold some.
        sentence = self._special_starts.sub(r"\g<0> ", sentence)
        if self._width is None:
            return [sentence]
        # A tokenizer that is written in Python does not know where a token stood.
        has_offsets = self._tokenizer.is_fast
        split = self._tokenizer(sentence, add_special_tokens=False, return_offsets_mapping=has_offsets, verbose=False)
        ids = split["input_ids"]
        if len(ids) <= self._width:
            return [sentence]
        width = max(self._width - _SLACK, 1)
        starts = window_starts(len(ids), width)
        if not has_offsets:
            return [self._tokenizer.decode(ids[start : start + width]) for start in starts]
        offsets = split["offset_mapping"]
        return [sentence[offsets[start][0] : offsets[start + width - 1][1]] for start in starts]


class Encoder:
    """A model, with a cache of the vectors of the sentences that it met last."""

    def __init__(self, network: Any, model: str) -> None:
        self._network = network
        self._inputs = {role: _Input(network, role, model) for role in _PROMPT_NAMES}
        self._recent: OrderedDict[bytes, Vectors] = OrderedDict()
        self._capacity = SENTENCES_KEPT

    def make_room(self, corpus_size: int) -> None:
        self._capacity = max(self._capacity, SENTENCES_KEPT + corpus_size)

    def vectors(self, sentences: Sequence[str], role: Role, batch_size: int) -> list[Vectors]:
        keys = {each: self._inputs[role].key(each) for each in dict.fromkeys(sentences)}
        found = {each: self._recent.pop(key) for each, key in keys.items() if key in self._recent}
        new = [each for each in keys if each not in found]
        if new:
            found.update(zip(new, self._encode(new, role, batch_size), strict=True))
        self._recent.update((key, found[each]) for each, key in keys.items())
        while len(self._recent) > self._capacity:
            self._recent.popitem(last=False)
        return [found[each] for each in sentences]

    def _encode(self, sentences: Sequence[str], role: Role, batch_size: int) -> list[Vectors]:
        pieces = list(map(self._inputs[role].pieces, sentences))
        encode = self._network.encode_query if role == "query" else self._network.encode_document
        rows = encode(
            [piece for each in pieces for piece in each],
            prompt=self._inputs[role].prompt,
            batch_size=batch_size,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        # These are copies, as one kept view would keep its whole batch in memory.
        return [np.array(each, dtype=np.float32) for each in regroup(rows, pieces)]


def _require_safe_library() -> None:
    """The extra asks for a safe version, but someone who already had the library may never have installed it."""
    from sentence_transformers import __version__ as installed

    if int(installed.partition(".")[0]) < _FIRST_SAFE_VERSION:
        raise ResourceError(
            f"embedding does not load a model with sentence-transformers {installed}, which would run any code that "
            f'comes with it. Run: pip install "sentence-transformers>={_FIRST_SAFE_VERSION}"'
        )


@functools.lru_cache(2)
def load(model: str, version: str, precision: str, device: str) -> Encoder:
    _require_safe_library()
    import torch
    from sentence_transformers import SentenceTransformer

    name, arguments = models.source(model, version)
    with models.loading(model):
        network = SentenceTransformer(name, device=models.choose_device(device), **arguments)
    return Encoder(network.to(getattr(torch, precision)), model)
