"""Reading a chat completion: its verdict, and how sure the model was."""

import json
import math
import re
from typing import Any, NamedTuple

# The word must stand alone: "No, it is not" is a verdict, and "No idea" and "yes/no" are none.
_VERDICT = re.compile(r"""[\W_]*(?:answer[\W_]+)?(yes|no)[*_"'`”’)\]]*[ \t]*(?:$|[\r\n.,;:!(–—]|- )""", re.IGNORECASE)
_AROUND_A_WORD = " \t\r\n*_\"'`“”‘’()[].,;:!▁Ġ"
_QUOTED = 60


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


def _tokens(choice: Any) -> list[Token]:
    try:
        return [
            Token(
                str(each["token"]),
                {str(one["token"]): math.exp(one["logprob"]) for one in [each, *each["top_logprobs"]]},
            )
            for each in choice["logprobs"]["content"]
        ]
    except (LookupError, TypeError, OverflowError):
        return []


def _usage(counts: Any) -> dict[str, float]:
    try:
        return {"input_tokens": int(counts["prompt_tokens"]), "output_tokens": int(counts["completion_tokens"])}
    except (LookupError, TypeError, ValueError):
        return {}


def read_reply(body: str) -> Reply | None:
    """None where it is no chat completion. Log-probabilities and usage may be missing or malformed."""
    try:
        completion = json.loads(body)
        choice = completion["choices"][0]
        content = choice["message"].get("content") or choice["message"].get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return Reply(
        str(content), choice.get("finish_reason") == "length", _tokens(choice), _usage(completion.get("usage"))
    )


def _word(token: str) -> str:
    return token.strip(_AROUND_A_WORD).lower()


def _token_at(tokens: list[Token], answer: str, offset: int) -> Token | None:
    """The token that holds a place in the answer. Those of the model's reasoning may come first."""
    if (start := "".join(token.text for token in tokens).rfind(answer)) < 0:
        return None
    left = start + offset
    return next(token for token in tokens if (left := left - len(token.text)) < 0)


def probability_of_yes(reply: Reply) -> float:
    """P(yes) / (P(yes) + P(no)) at the verdict's token, over every spelling; or, without those, 1 or 0."""
    answer = reply.content.rpartition("</think>")[2].strip()
    if not (verdict := _VERDICT.match(answer)):
        shown = answer[:_QUOTED] + "…" * (len(answer) > _QUOTED)
        advice = " It was cut short: if the model reasons first, raise max_tokens=." * reply.cut_short
        raise NoVerdictError(f"the model answered {shown!r}, which is neither yes nor no.{advice}")
    said, token = verdict[1].lower(), _token_at(reply.tokens, answer, verdict.start(1))
    likely = token.likely if token and _word(token.text) == said else {}
    yes, no = (sum(p for text, p in likely.items() if _word(text) == word) for word in ("yes", "no"))
    return yes / (yes + no) if yes + no > 0 else float(said == "yes")
