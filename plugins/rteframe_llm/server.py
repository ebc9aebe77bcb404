"""Asking a server, and finding out whose fault a failure is: the pair's, a parameter's or the server's.

After a failure the server is sent a probe, which is a short question that no working server fails on.
"""

import threading
import time
from typing import Any

from attrs import define, field, fields

from rteframe import ResourceError, report_usage, warn
from rteframe_llm.address import Address
from rteframe_llm.client import failure_of, new_client
from rteframe_llm.failures import Blame, Cause, Failure
from rteframe_llm.parameters import LOSSES, Parameters, all_parameters, refused_parameter, without
from rteframe_llm.replies import NoVerdictError, Reply, read_reply


@define(eq=False)
class Server:
    """A server that threads share. The library retries a request first, so only lasting failures are seen here."""

    address: Address
    model: str
    max_tokens: int
    request: tuple[str, ...]
    timeout: float
    retries: int
    probe: str

    # It is replaced, and never changed in place, when the server refuses a parameter.
    _parameters: Parameters = field(init=False)
    _client: Any = field(init=False, default=None)
    # Held while a failure is looked into, so that no thread starts another request meanwhile.
    _lock: threading.RLock = field(init=False, factory=threading.RLock)
    _probe_failed_at: float = field(init=False, default=float("-inf"))
    _probe_error: str = field(init=False, default="")
    _warned: set[str] = field(init=False, factory=set)

    def __attrs_post_init__(self) -> None:
        self._parameters = all_parameters(self.max_tokens, self.request)

    def __reduce__(self) -> tuple[Any, ...]:
        return Server, tuple(getattr(self, each.name) for each in fields(Server) if each.init)

    def ask(self, prompt: str) -> Reply:
        while True:
            started = time.perf_counter()
            parameters = self._parameters
            outcome = self._request(self._connect(), prompt, parameters)
            if isinstance(outcome, Reply):
                return outcome
            with self._lock:
                self._check_server(started, parameters)
                if self._parameters is parameters and outcome.blame is Blame.UNCLEAR:
                    outcome = self._request(self._impatient_client(), prompt, parameters)
                    if isinstance(outcome, Reply):
                        return outcome
                    self._check_server(started, parameters)
                if self._parameters is parameters:
                    raise _error_for(outcome)
            # A parameter has been given up since the request was made, so the prompt is sent again.

    def _connect(self) -> Any:
        with self._lock:
            if self._client is None:
                self._client = new_client(self.address, self.timeout, self.retries)
            return self._client

    def _impatient_client(self) -> Any:
        """A client that retries at most once, for the requests that other threads wait for."""
        return self._client.with_options(max_retries=min(self.retries, 1))

    def _request(self, client: Any, prompt: str, parameters: Parameters) -> Reply | Failure:
        """A failure is returned and not raised, as the library's error may repeat the key in a traceback."""
        import openai

        try:
            response = client.chat.completions.with_raw_response.create(
                model=self.model, messages=[{"role": "user", "content": prompt}], extra_body=parameters
            )
        except openai.APITimeoutError:
            return Failure(f"gave no answer within timeout={self.timeout:g} seconds", cause=Cause.TIMEOUT)
        except openai.APIConnectionError as error:
            return Failure("could not be reached", self.address.without_secrets(str(error.__cause__ or "")))
        except openai.APIStatusError as error:
            return failure_of(error.response, self.address)
        reply = read_reply(response.text)
        if reply is None:
            return Failure("sent something that is no chat completion", self.address.without_secrets(response.text))
        self._report(reply, parameters)
        return reply

    def _report(self, reply: Reply, parameters: Parameters) -> None:
        """Report what the reply cost, and warn of what it lacks."""
        # Usage is cached with the score, so a later run still shows these counts.
        usage = {"calls": 1, **reply.usage}
        lacks_probabilities = not reply.tokens and not reply.refusal
        if lacks_probabilities:
            usage["calls_without_logprobs"] = 1
        report_usage(**usage)
        if not reply.usage:
            self._warn_once("does not count tokens, so the run has no cost")
        if lacks_probabilities and "logprobs" in parameters:
            self._warn_once(f"gave an answer with no log-probabilities, and such {LOSSES['logprobs']}")

    def _check_server(self, started: float, parameters: Parameters) -> None:
        """After a request has failed, raise if the probe fails too.

        Requests that fail together share one failed probe. They never share an answered one, as the server may have
        run out of credit since.
        """
        if self._probe_failed_at >= started:
            raise ResourceError(self._probe_error)
        if self._parameters is not parameters:
            return
        failure = self._send_probe()
        if failure is not None:
            options = "model=, base_url= and request=" if self.request else "model= and base_url="
            advice = failure.advice(f"Check {options}, and that the server is up.")
            self._probe_error = f"llm cannot use {self.model} at {self.address}: {failure}. {advice}"
            self._probe_failed_at = time.perf_counter()
            raise ResourceError(self._probe_error)

    def _send_probe(self) -> Failure | None:
        """Send the probe with ever fewer parameters, and keep the first ones that work. If none do, say why."""
        parameters = self._parameters
        given_up = []
        while True:
            outcome = self._request(self._impatient_client(), self.probe, parameters)
            if isinstance(outcome, Reply):
                break
            refused = refused_parameter(parameters, outcome)
            if refused is None:
                return outcome
            parameters = without(parameters, refused)
            given_up.append(refused)
        self._parameters = parameters
        for name in given_up:
            if LOSSES[name]:
                self._warn_once(f"is asked without {name}, as it refused the request, so {LOSSES[name]}")
        return None

    def _warn_once(self, fact: str) -> None:
        with self._lock:
            if fact not in self._warned:
                self._warned.add(fact)
                warn(f"the server of {self.model} {fact}.")


def _error_for(failure: Failure) -> Exception:
    """The error for a request that failed although the probe was answered."""
    if failure.blame is Blame.PAIR:
        return NoVerdictError(f"{failure}. {failure.cause.value}" if failure.cause else f"{failure}.")
    if failure.blame is Blame.UNCLEAR:
        return NoVerdictError(
            f"{failure}. It failed twice on this pair, and answered a short question each time, "
            "so the pair may be too long for the model or for timeout=."
        )
    # This error stops even a job that skips failed pairs.
    return ConnectionError(f"{failure}. {failure.advice('If that keeps happening, raise retries=.')}")
