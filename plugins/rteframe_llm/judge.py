"""The scorer: one prompt for each pair."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from attrs import define, field, validators

from rteframe import Pairs, Untracked
from rteframe_llm.address import find_address
from rteframe_llm.prompts import Prompt, read_prompt
from rteframe_llm.replies import probability_of_yes
from rteframe_llm.server import Server
from rteframe_llm.truncation import require_whole_prompt

_TOKENS_PRICED = 1_000_000
_PROBE = ("The ferry to Oslo left at noon.", "The ferry left.")
_A_PRICE = validators.optional(validators.ge(0.0))


@define
class Llm:
    """A language model's probability of yes, from any OpenAI-compatible server.

    The server is at `base_url`, or else OPENAI_BASE_URL, or else OpenAI's own; the key is OPENAI_API_KEY.
    `prompt` is a file with {text} and {hypothesis} in it, and perhaps {question}. A model that reasons before it
    answers needs a larger `max_tokens`. `request` adds fields to each request, as in `reasoning_effort=low+seed=1`.
    `timeout` is in seconds, and prices are for a million tokens.
    """

    version: ClassVar[str] = "1"
    cache: ClassVar[bool] = True
    strings_only: ClassVar[bool] = True
    pairs_per_call: ClassVar[int] = 1
    gives_probabilities: ClassVar[bool] = True
    reads_terms: ClassVar[bool] = False
    # Few servers repeat a probability exactly, even at temperature 0.
    deterministic: ClassVar[bool] = False

    model: str = field(validator=validators.min_len(1))
    base_url: str | None = None
    prompt: Path | None = None
    max_tokens: int = field(default=16, validator=validators.ge(1))
    request: tuple[str, ...] = ()
    concurrency: Untracked[int] = field(default=8, validator=[validators.ge(1), validators.le(1000)])
    timeout: Untracked[float] = field(default=60.0, validator=[validators.gt(0), validators.le(86_400)])
    retries: Untracked[int] = field(default=4, validator=validators.ge(0))
    input_price: Untracked[float | None] = field(default=None, validator=_A_PRICE)
    output_price: Untracked[float | None] = field(default=None, validator=_A_PRICE)
    _prompt: Prompt = field(init=False, repr=False)
    _server: Server = field(init=False, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input_price= and output_price=, each for a million tokens.")
        self._prompt = read_prompt(self.prompt)
        address, probe = find_address(self.base_url), self._prompt.fill(*_PROBE)
        self._server = Server(address, self.model, self.max_tokens, self.request, self.timeout, self.retries, probe)

    @property
    def concurrent_calls(self) -> int:
        return self.concurrency

    @property
    def reads_questions(self) -> bool:
        return self._prompt.reads_questions

    def identity(self) -> str:
        """Two servers may give one name to different models."""
        return str(self._server.address)

    def score(self, pairs: Pairs) -> list[float]:
        return list(map(self._judge, pairs.texts.raw, pairs.hypotheses.raw, pairs.questions))

    def _judge(self, text: str, hypothesis: str, question: str) -> float:
        if not hypothesis.strip():  # A model may well find that nothing in it is unsupported.
            return 0.0
        prompt = self._prompt.fill(text, hypothesis, question)
        reply = self._server.ask(prompt)
        require_whole_prompt(prompt, reply, self._server.ask)
        return probability_of_yes(reply)

    def price(self, usage: Mapping[str, float]) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        input_cost = usage.get("input_tokens", math.nan) * self.input_price
        output_cost = usage.get("output_tokens", math.nan) * self.output_price
        return (input_cost + output_cost) / _TOKENS_PRICED
