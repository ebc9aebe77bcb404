"""A failed request: its cause, whose fault that is, and what the user can do about it."""

import json
import re
from enum import Enum, auto
from typing import Any

from attrs import frozen

_QUOTED_CHARACTERS = 300
# With these statuses, a working server refuses one prompt: as too long, say, or for its content.
_REFUSED_PROMPT = (400, 403, 413, 422, 451)
_OVERLOADED = (503, 529)
_BAD_GATEWAY = 502
_ADVICE_BY_STATUS = {
    401: "Check the key in OPENAI_API_KEY.",
    403: "Check that the key in OPENAI_API_KEY may use this model.",
    404: "Check model=, and base_url=, which usually ends in /v1.",
}


class Cause(Enum):
    """The causes that a status does not settle. Each value is the advice for it."""

    NO_CREDIT = "The account has no credit left, or has reached its spending limit. Waiting will not help."
    RATE_LIMIT = "That is a rate limit: lower concurrency=, raise retries=, or check the account's quota."
    OUTPUT_LIMIT = "The model ran out of tokens before its verdict: raise max_tokens=, to 1000 or more if it reasons."
    TOO_LARGE = "The prompt alone exceeds a limit of the account. Waiting will not help: check claim by claim."
    TIMEOUT = "Raise timeout=, or lower concurrency= if the server answers one request at a time."


# These come with various statuses. "Quota" alone is no sign of an empty account: Gemini says it of rate limits.
_NO_CREDIT = re.compile(
    r"insufficient[\W_](quota|balance|credit|funds)|credit[\W_]balance|spend[\W_]limit|out of credit|credits are depl",
    re.IGNORECASE,
)
_RATE_LIMIT = re.compile(r"rate[\W_]?limit|too[\W_]many[\W_]requests|quota|throttl", re.IGNORECASE)
_OUTPUT_LIMIT = re.compile("output limit was reached")
# OpenAI and Groq call this a rate limit.
_TOO_LARGE = re.compile("Request too large")


class Blame(Enum):
    """Whose fault a failure is, given that the server still answers a short question."""

    PAIR = auto()
    SERVER = auto()
    # A time-out, a lost connection or a server error: it is the pair's fault only if it happens again.
    UNCLEAR = auto()


@frozen
class ServerError:
    """An error as the server sent it, secrets and all."""

    status: int
    message: str
    cause: Cause | None


def _error_object(body: str) -> dict[str, Any] | None:
    """The error in a JSON body. It is the body, its `error`, or that of a choice which failed half way."""
    try:
        document = json.loads(body)
        if isinstance(document, list):  # Gemini's is a list of one.
            document = document[0]
        error = document.get("error")
        if not error and "choices" in document:
            error = document["choices"][0].get("error")
        elif not error and "message" in document:
            error = document
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    if not error:
        return None
    return error if isinstance(error, dict) else {"message": error}


def _cause(status: int, words: str, says_when_to_retry: bool, sent: str) -> Cause | None:
    def says(phrases: re.Pattern[str]) -> bool:
        # An error may quote the request, and a pair may itself speak of quotas or credit.
        return any(found[0] not in sent for found in phrases.finditer(words))

    if says(_NO_CREDIT) or (status == 402 and not says_when_to_retry):
        return Cause.NO_CREDIT
    if says(_OUTPUT_LIMIT):
        return Cause.OUTPUT_LIMIT
    if says(_TOO_LARGE):
        return Cause.TOO_LARGE
    if status == 429 or says_when_to_retry or says(_RATE_LIMIT):
        return Cause.RATE_LIMIT
    return None


def read_error(status: int, body: str, says_when_to_retry: bool, sent: str) -> ServerError | None:
    """The error in the response to the request `sent`, or None.

    Where a gateway sends an error with status 200, its `code` is the true status.
    """
    error = _error_object(body)
    if status < 400:
        # A completion is JSON, and may itself speak of rate limits.
        if error is None and (body.lstrip().startswith("{") or not _RATE_LIMIT.search(body)):
            return None
        code = str(error.get("code")) if error else ""
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else _BAD_GATEWAY
    if error is None:
        return ServerError(status, body, _cause(status, body, says_when_to_retry, sent))
    words = " ".join(str(error.get(name)) for name in ("message", "type", "code"))
    return ServerError(status, str(error.get("message", "")), _cause(status, words, says_when_to_retry, sent))


@frozen
class Failure:
    # The end of a sentence that begins "the server".
    happened: str
    # The server's own words, without secrets.
    message: str = ""
    # The HTTP status, where the server sent an error.
    status: int | None = None
    cause: Cause | None = None

    def __str__(self) -> str:
        message = " ".join(self.message.split())
        if len(message) > _QUOTED_CHARACTERS:
            message = message[:_QUOTED_CHARACTERS] + "…"
        return f"the server {self.happened} ({message})" if message else f"the server {self.happened}"

    @property
    def blame(self) -> Blame:
        if self.cause in (Cause.NO_CREDIT, Cause.RATE_LIMIT) or self.status in _OVERLOADED:
            return Blame.SERVER
        if self.cause in (Cause.OUTPUT_LIMIT, Cause.TOO_LARGE) or self.status in _REFUSED_PROMPT:
            return Blame.PAIR
        if self.status is None or self.status == 408 or self.status >= 500:
            return Blame.UNCLEAR
        return Blame.SERVER

    def advice(self, otherwise: str) -> str:
        if self.cause:
            return self.cause.value
        return _ADVICE_BY_STATUS.get(self.status or 0, otherwise)
