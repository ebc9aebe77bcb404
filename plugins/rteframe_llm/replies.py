"""Reading a chat completion: its verdict, and how sure the model was."""

import json
import math
import re
from typing import Any, NamedTuple

# The word must stand alone: "No, it is not" is a verdict, and "No idea" and "yes/no" are none.
_VERDICT = re.compile(r"""[\W_]*(?:answer[\W_]+)?(yes|no)[*_"'`”’)\]]*[ \t]*(?:$|[\r\n.,;:!(–—]|- )""", re.IGNORECASE)
_AROUND_A_WORD = " \t\r\n*_\"'`“”‘’()[].,;:!▁Ġ"
_QUOTED_CHARACTERS = 60


class NoVerdictError(Exception):
    """The server works, but not for this pair."""


class Token(NamedTuple):
    text: str
    # The probability of each token that was likely in its place, itself included.
    likely: dict[str, float]


class Reply(NamedTuple):
    content: str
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
    try:
        return {"input_tokens": int(counts["prompt_tokens"]), "output_tokens": int(counts["completion_tokens"])}
    except (LookupError, TypeError, ValueError):
        return {}


def read_reply(body: str) -> Reply | None:
    """The reply, or None if the body is no chat completion. Log-probabilities and usage may be missing or malformed."""
    try:
        completion = json.loads(body)
        choice = completion["choices"][0]
        content = choice["message"].get("content") or choice["message"].get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    cut_short = choice.get("finish_reason") == "length"
    return Reply(str(content), cut_short, _tokens(choice), _usage(completion.get("usage")))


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
    if len(answer) > _QUOTED_CHARACTERS:
        answer = answer[:_QUOTED_CHARACTERS] + "…"
    message = f"the model answered {answer!r}, which is neither yes nor no."
    if cut_short:
        message += " It was cut short: if the model reasons first, raise max_tokens=."
    return NoVerdictError(message)


def probability_of_yes(reply: Reply) -> float:
    """P(yes) / (P(yes) + P(no)) at the verdict's token, over every spelling. Without probabilities it is 1 or 0."""
    answer = reply.content.rpartition("</think>")[2].strip()
    match = _VERDICT.match(answer)
    if match is None:
        raise _no_verdict(answer, reply.cut_short)
    verdict = match[1].lower()
    token = _token_at(reply.tokens, answer, match.start(1))
    likely = token.likely if token and _word(token.text) == verdict else {}
    yes = sum(probability for text, probability in likely.items() if _word(text) == "yes")
    no = sum(probability for text, probability in likely.items() if _word(text) == "no")
    return yes / (yes + no) if yes + no > 0 else float(verdict == "yes")
