"""A failed request, and what the failure alone says about whose fault it is."""

import re
from enum import Enum, auto

from attrs import frozen

_QUOTED_CHARACTERS = 300
# Gateways send rate limits with many statuses, so the words of the error count too.
_RATE_LIMIT = re.compile(r"rate[\W_]?limit|too[\W_]many[\W_]requests|quota|throttl|\bcode\W+429\b", re.IGNORECASE)
# With these statuses, a working server refuses one prompt: as too long, say, or for its content.
_REFUSED_PROMPT = (400, 403, 413, 422, 451)
_OVERLOADED = (503, 529)
_ADVICE = {
    401: "Check the key in OPENAI_API_KEY.",
    403: "Check that the key in OPENAI_API_KEY may use this model.",
    404: "Check model=, and base_url=, which usually ends in /v1.",
    429: "Check your quota, lower concurrency=, or raise retries=.",
}


class Blame(Enum):
    """Whose fault a failure is, given that the server still answers a short question."""

    PAIR = auto()
    SERVER = auto()
    # A time-out, a lost connection or a server error: it is the pair's fault only if it happens again.
    UNCLEAR = auto()


def names_a_rate_limit(body: object) -> bool:
    return _RATE_LIMIT.search(str(body)) is not None


@frozen
class Failure:
    # The end of a sentence that begins "the server".
    happened: str
    # The server's own words, without secrets.
    message: str = ""
    # The HTTP status, where the server sent an error.
    status: int | None = None
    rate_limited: bool = False

    def __str__(self) -> str:
        message = " ".join(self.message.split())
        if len(message) > _QUOTED_CHARACTERS:
            message = message[:_QUOTED_CHARACTERS] + "…"
        return f"the server {self.happened} ({message})" if message else f"the server {self.happened}"

    @property
    def blame(self) -> Blame:
        if self.rate_limited or self.status in _OVERLOADED:
            return Blame.SERVER
        if self.status in _REFUSED_PROMPT:
            return Blame.PAIR
        if self.status is None or self.status == 408 or self.status >= 500:
            return Blame.UNCLEAR
        return Blame.SERVER

    def advice(self, otherwise: str) -> str:
        if self.rate_limited and self.status != 429:
            # The library does not know these for rate limits, so more retries may not help.
            return "Check your quota, or lower concurrency=."
        return _ADVICE.get(self.status or 0, otherwise)
