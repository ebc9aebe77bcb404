"""A stand-in for an OpenAI-compatible server, on this machine. The judge's benchmark and tests say how it answers."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log
from typing import Any, NamedTuple


class Request(NamedTuple):
    headers: Mapping[str, str]
    body: dict[str, Any]

    @property
    def prompt(self) -> str:
        return str(self.body["messages"][-1]["content"])


class Response(NamedTuple):
    # JSON, or bytes to send as they are. With None the connection is dropped.
    body: Any
    status: int = 200
    headers: Mapping[str, str] = {}


def completion(content: Any, likely: Mapping[str, float] | None = None, usage: bool = True) -> Response:
    """`likely` has the probabilities of the first token, which is all of the content."""
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
    if likely:
        top = [{"token": token, "logprob": log(probability)} for token, probability in likely.items()]
        choice["logprobs"] = {"content": [{"token": content, "logprob": log(likely[content]), "top_logprobs": top}]}
    counts = {"usage": {"prompt_tokens": 100, "completion_tokens": 2, "total_tokens": 102}} if usage else {}
    return Response({"id": "1", "object": "chat.completion", "choices": [choice], **counts})


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(respond: Callable[[Request], Response]) -> Iterator[str]:
    """Gives the base URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):  # The client gave up, or was killed.
                super().handle()

        def do_POST(self) -> None:
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            received = {name.lower(): value for name, value in self.headers.items()}
            body, status, headers = respond(Request(received, sent))
            if body is None:
                raise ConnectionAbortedError
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": str(len(data)),
                **headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_: Any) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
