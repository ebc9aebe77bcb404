"""The parameters of a request, and doing without those that a server refuses."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from rteframe_llm.failures import Failure

Parameters: TypeAlias = Mapping[str, Any]

# Some servers refuse more.
_LIKELY_TOKENS = 5
_BAD_REQUEST = (400, 422)
# The parameters that a server may refuse, in the order in which they are given up, and what the user then loses.
LOSSES = {
    "logprobs": "scores are only 1 or 0",
    "temperature": "the model's answers may vary",
    "max_tokens": None,
    "max_completion_tokens": "answers have no limit on their length",
}


def all_parameters(max_tokens: int) -> Parameters:
    return {"temperature": 0, "max_tokens": max_tokens, "logprobs": True, "top_logprobs": _LIKELY_TOKENS}


def refused_parameter(parameters: Parameters, failure: Failure) -> str | None:
    """The parameter to give up: the one that the error names, or else the next one if the request was called bad."""
    if failure.status is None or failure.rate_limited:
        return None
    sent = [name for name in LOSSES if name in parameters]
    for name in sent:
        if name in failure.message:
            return name
    return sent[0] if sent and failure.status in _BAD_REQUEST else None


def without(parameters: Parameters, refused: str) -> Parameters:
    """`top_logprobs` goes with `logprobs`, and `max_tokens` is replaced by its newer name."""
    kept = {name: value for name, value in parameters.items() if refused not in name}
    if refused == "max_tokens":
        kept["max_completion_tokens"] = parameters[refused]
    return kept
