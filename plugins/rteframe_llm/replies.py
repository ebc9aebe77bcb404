"""Reading a chat completion: its verdict, and how sure the model was."""

import json
import math
from typing import Any, NamedTuple

from rteframe_llm.verdicts import OPPOSITES, VERDICT_FIELDS, find_verdict

_AROUND_A_WORD = " \t\r\n*_\"'`“”‘’()[]{}.,;:!▁Ġ"
_QUOTED_CHARACTERS = 60


class NoVerdictError(Exception):
    """The server works, but not for this pair."""


class Token(NamedTuple):
    text: str
    # The probability of each token that was likely in its place, itself included.
    likely: dict[str, float]


class Reply(NamedTuple):
    content: str
    # Why the model gave no verdict of its own, if the reply says so.
    refusal: str | None
    cut_short: bool
    tokens: list[Token]
    usage: dict[str, float]


def _token(entry: Any) -> Token:
    candidates = [entry, *entry["top_logprobs"]]
    return Token(str(entry["token"]), {str(each["token"]): math.exp(each["logprob"]) for each in candidates})


def _tokens(choice: Any) -> list[Token]:
    try:
        return [_token(entry) for entry in choice["logprobs"]["content"]]
    except (LookupError, TypeError, OverflowError):
        return []


def _usage(counts: Any) -> dict[str, float]:
    """Gemini bills its thinking as output, and counts it only in the total."""
    try:
        prompt = int(counts["prompt_tokens"])
        outputs = [int(counts["total_tokens"]) - prompt] if counts.get("total_tokens") else []
        if counts.get("completion_tokens") is not None:
            outputs.append(int(counts["completion_tokens"]))
        return {"input_tokens": prompt, "output_tokens": max(outputs)}
    except (LookupError, TypeError, ValueError):
        return {}


def _shortened(words: str) -> str:
    return words if len(words) <= _QUOTED_CHARACTERS else words[:_QUOTED_CHARACTERS] + "…"


def _refusal(message: Any, finish_reason: str) -> str | None:
    if message.get("refusal"):
        return f"the model refused to answer: {_shortened(str(message['refusal']))!r}."
    if finish_reason.startswith(("content_filter", "refusal", "error")):
        return f"the server withheld the answer, or a part of it (finish_reason is {_shortened(finish_reason)!r})."
    return None


def read_reply(body: str) -> Reply | None:
    """The reply, or None if the body is no chat completion. Log-probabilities and usage may be missing or malformed."""
    try:
        completion = json.loads(body)
        choice = completion["choices"][0]
        finish_reason = str(choice.get("finish_reason"))
        refusal = _refusal(choice.get("message") or {}, finish_reason)
        content = "" if refusal else choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return Reply(str(content), refusal, finish_reason == "length", _tokens(choice), _usage(completion.get("usage")))


def _word(token: str) -> str:
    return token.strip(_AROUND_A_WORD).lower()


def _token_at(tokens: list[Token], answer: str, offset: int) -> Token | None:
    """The token that holds a place in the answer. Those of the model's reasoning may come first."""
    start = "".join(token.text for token in tokens).rfind(answer)
    if start < 0:
        return None
    end = 0
    for token in tokens:
        end += len(token.text)
        if end > start + offset:
            return token
    return None


def _no_verdict(answer: str, cut_short: bool) -> NoVerdictError:
    message = f"the model answered {_shortened(answer)!r}, which is neither yes nor no."
    if cut_short:
        message += " It was cut short: if the model reasons first, or answers in JSON, raise max_tokens=."
    elif "{" in answer:
        message += f" In JSON, the verdict goes in one of these fields: {', '.join(VERDICT_FIELDS)}."
    return NoVerdictError(message)


def probability_of_yes(reply: Reply) -> float:
    """P(yes) / (P(yes) + P(no)) at the verdict's token, over every spelling. Without probabilities it is 1 or 0."""
    if reply.refusal:
        raise NoVerdictError(reply.refusal)
    answer = reply.content.rpartition("</think>")[2].strip()
    verdict = find_verdict(answer)
    if verdict is None:
        raise _no_verdict(answer, reply.cut_short)
    token = None if verdict.offset is None else _token_at(reply.tokens, answer, verdict.offset)
    likely = token.likely if token and _word(token.text) == verdict.word else {}
    said = sum(probability for text, probability in likely.items() if _word(text) == verdict.word)
    opposite = sum(probability for text, probability in likely.items() if _word(text) == OPPOSITES[verdict.word])
    if said + opposite == 0:
        return float(verdict.is_yes)
    return (said if verdict.is_yes else opposite) / (said + opposite)
