"""Asking a server, and finding out whose fault a failure is: the pair's, a parameter's or the server's."""

import threading
import time
from collections.abc import Mapping
from typing import Any

from attrs import define, field, fields

from rteframe import ResourceError, report_usage, warn
from rteframe_llm.address import Address
from rteframe_llm.replies import NoVerdictError, Reply, read_reply

# More would be refused by some servers.
_LIKELY_TOKENS = 5
# What a server may refuse, in the order in which it is given up, and what that means.
_WITHOUT = {
    "logprobs": "scores are only 1 or 0",
    "temperature": "the model's answers may vary",
    "max_tokens": "",
    "max_completion_tokens": "answers have no limit on their length",
}
_ADVICE = {
    401: "Check the key in OPENAI_API_KEY.",
    403: "Check that the key in OPENAI_API_KEY may use this model.",
    404: "Check model=, and base_url=, which usually ends in /v1.",
    429: "Check your quota, lower concurrency=, or raise retries=.",
}
# With these, a server that works refuses one prompt: as too long, say, or for its content.
_REFUSES_THE_PROMPT = (400, 403, 413, 422, 451)
_QUOTED = 300


@define
class _RequestError(Exception):
    happened: str
    status: int = 0
    said: str = ""

    def __str__(self) -> str:
        said = " ".join(self.said.split())
        if len(said) > _QUOTED:
            said = said[:_QUOTED] + "…"
        return f"{self.happened} ({said})" if said else self.happened

    def refused(self, parameters: Mapping[str, Any]) -> str | None:
        """The parameter to do without: the one that it names, or else the next, if the request was called bad."""
        sent = [name for name in _WITHOUT if name in parameters]
        named = [name for name in sent if name in self.said and self.status not in (0, 429)]
        if named:
            return named[0]
        return sent[0] if sent and self.status in (400, 422) else None


def _without(parameters: Mapping[str, Any], refused: str) -> dict[str, Any]:
    rest = {name: value for name, value in parameters.items() if refused not in name}
    return rest | ({"max_completion_tokens": parameters[refused]} if refused == "max_tokens" else {})


@define(eq=False)
class Server:
    """Threads share one. The library retries limits, time-outs and server errors; this sees only what is left."""

    address: Address
    model: str
    max_tokens: int
    timeout: float
    retries: int
    # A prompt that no working server fails on.
    probe: str

    _parameters: Mapping[str, Any] = field(init=False)
    _client: Any = field(init=False, default=None)
    _lock: threading.RLock = field(init=False, factory=threading.RLock)
    # When the probe last failed, and why.
    _fault: tuple[float, str] = field(init=False, default=(float("-inf"), ""))
    _warned: set[str] = field(init=False, factory=set)

    def __attrs_post_init__(self) -> None:
        likely = {"logprobs": True, "top_logprobs": _LIKELY_TOKENS}
        self._parameters = {"temperature": 0, "max_tokens": self.max_tokens, **likely}

    def __reduce__(self) -> tuple[Any, ...]:
        return Server, tuple(getattr(self, each.name) for each in fields(Server) if each.init)

    def ask(self, prompt: str) -> Reply:
        while True:
            started, parameters = time.perf_counter(), self._parameters
            try:
                return self._request(self._connect(), prompt, parameters)
            except _RequestError as error:
                failure, status = f"the server {error}.", error.status
            # Raised out here, so that no traceback holds the library's error, which may repeat the key.
            self._check_server(started, parameters)
            if self._parameters is not parameters:
                continue
            if status in _REFUSES_THE_PROMPT:
                raise NoVerdictError(failure)
            advice = _ADVICE.get(status, "If that keeps happening, raise timeout= or retries=.")
            # This error stops even a job that skips failed pairs.
            raise ConnectionError(f"{failure} {advice}")

    def _connect(self) -> Any:
        with self._lock:
            if self._client is None:
                try:
                    from openai import OpenAI
                except ImportError as error:
                    raise ResourceError(
                        "llm needs openai, from the 'llm' extra. "
                        'In rteframe\'s source folder, run: pip install ".[llm]"'
                    ) from error
                key, url = self.address.key(), self.address.url
                self._client = OpenAI(api_key=key, base_url=url, timeout=self.timeout, max_retries=self.retries)
            return self._client

    def _request(self, client: Any, prompt: str, parameters: Mapping[str, Any]) -> Reply:
        import openai

        hide, messages = self.address.without_secrets, [{"role": "user", "content": prompt}]
        try:
            body = client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, **parameters
            ).text
        except openai.APITimeoutError:
            raise _RequestError(f"gave no answer within timeout={self.timeout:g} seconds") from None
        except openai.APIConnectionError as error:
            raise _RequestError("could not be reached", said=hide(str(error.__cause__ or ""))) from None
        except openai.APIStatusError as error:
            said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            # Of a wrong key, a server may show a part.
            said = "" if error.status_code == 401 else hide(str(said or ""))
            raise _RequestError(f"answered with status {error.status_code}", error.status_code, said) from None
        if (reply := read_reply(body)) is None:
            raise _RequestError("sent something that is no chat completion", said=hide(body))
        # Usage is cached with the score, so a later run still shows these.
        report_usage(calls=1, **reply.usage, **{} if reply.tokens else {"calls_without_logprobs": 1})
        if not reply.usage:
            self._warn_once("does not count tokens, so the run has no cost")
        if not reply.tokens and "logprobs" in parameters:
            self._warn_once(f"gave an answer with no log-probabilities, and such {_WITHOUT['logprobs']}")
        return reply

    def _check_server(self, started: float, parameters: Mapping[str, Any]) -> None:
        """After a request has failed, raise if the probe fails too.

        Requests that fail together share a failed probe. An answer that came earlier clears no server, which may have
        run out of credit since.
        """
        with self._lock:
            if self._fault[0] >= started:
                raise ResourceError(self._fault[1])
            if self._parameters is parameters and (fault := self._settle_parameters()):
                self._fault = time.perf_counter(), fault
                raise ResourceError(fault)

    def _settle_parameters(self) -> str:
        """Ask the probe with ever fewer parameters, and keep the first that work. Otherwise say what went wrong."""
        client, parameters = self._client.with_options(max_retries=min(self.retries, 1)), self._parameters
        given_up = []
        while True:
            try:
                self._request(client, self.probe, parameters)
                break
            except _RequestError as error:
                if not (refused := error.refused(parameters)):
                    advice = _ADVICE.get(error.status, "Check model= and base_url=, and that the server is up.")
                    return f"llm cannot use {self.model} at {self.address}: the server {error}. {advice}"
                parameters = _without(parameters, refused)
                given_up.append(refused)
        self._parameters = parameters
        for name in filter(_WITHOUT.get, given_up):
            self._warn_once(f"is asked without {name}, as it refused the request, so {_WITHOUT[name]}")
        return ""

    def _warn_once(self, fact: str) -> None:
        with self._lock:
            if fact not in self._warned:
                self._warned.add(fact)
                warn(f"the server of {self.model} {fact}.")
