"""The parameters of a request, and doing without those that a server refuses."""

import json
from collections.abc import Mapping, Sequence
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
# The fields that the judge must set itself.
_RESERVED = ("model", "messages", "stream", "logprobs", "max_tokens", "max_completion_tokens")


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        if value.startswith(("{", "[")):
            raise ValueError("a value in request= starts like JSON, and is not valid JSON.") from None
        return value


def _request_fields(items: Sequence[str]) -> dict[str, Any]:
    """The user's own fields, each given as `name=value`. A dotted name is a field inside an object."""
    fields: dict[str, Any] = {}
    for item in items:
        name, equals, value = (part.strip() for part in item.partition("="))
        path = name.split(".")
        if not equals or not all(step.isidentifier() for step in path):
            raise ValueError("request= takes name=value, joined by +, such as request=reasoning_effort=low+seed=1.")
        if path[0] in _RESERVED:
            raise ValueError(f"request= cannot set {path[0]}, which the judge sets itself. See model= and max_tokens=.")
        holder = fields
        for step in path[:-1]:
            holder = holder.setdefault(step, {})
            if not isinstance(holder, dict):
                raise ValueError(f"request= gives {step} twice.")
        if path[-1] in holder:
            raise ValueError(f"request= gives {name} twice.")
        holder[path[-1]] = _json_or_text(value)
    return fields


def all_parameters(max_tokens: int, request: Sequence[str]) -> Parameters:
    usual = {"temperature": 0, "max_tokens": max_tokens, "logprobs": True, "top_logprobs": _LIKELY_TOKENS}
    return usual | _request_fields(request)


def refused_parameter(parameters: Parameters, failure: Failure) -> str | None:
    """The parameter to give up: the one that the error names, or else the next one if the request was called bad."""
    if failure.status is None or failure.cause is not None:
        return None
    sent = [name for name in LOSSES if name in parameters]
    for name in sent:
        if name in failure.message:
            return name
    return sent[0] if sent and failure.status in _BAD_REQUEST else None


def without(parameters: Parameters, refused: str) -> Parameters:
    """`top_logprobs` goes with `logprobs`, and `max_tokens` is replaced by its newer name."""
    kept = {name: value for name, value in parameters.items() if name not in (refused, f"top_{refused}")}
    if refused == "max_tokens":
        kept["max_completion_tokens"] = parameters[refused]
    return kept
