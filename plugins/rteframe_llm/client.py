"""The `openai` library's client, taught which replies are worth another try."""

from typing import Any

from rteframe import ResourceError
from rteframe_llm.address import Address
from rteframe_llm.failures import Cause, Failure, ServerError, read_error

_FOUND = "rteframe_error"


def _mark_error(response: Any) -> None:
    """The library retries by the status and by one header. Set both from the body, before it sees them."""
    response.read()
    sent = response.request.read().decode()
    error = read_error(response.status_code, response.text, "retry-after" in response.headers, sent)
    if error is None:
        return
    response.extensions[_FOUND] = (response.status_code, error)
    response.status_code = error.status
    if error.cause:
        response.headers["x-should-retry"] = "true" if error.cause is Cause.RATE_LIMIT else "false"


def new_client(address: Address, timeout: float, retries: int) -> Any:
    try:
        from openai import DefaultHttpxClient, OpenAI
    except ImportError as error:
        raise ResourceError(
            "llm needs openai, from the 'llm' extra. In rteframe's source folder, run: pip install \".[llm]\""
        ) from error
    return OpenAI(
        api_key=address.key(),
        base_url=address.url,
        timeout=timeout,
        max_retries=retries,
        http_client=DefaultHttpxClient(event_hooks={"response": [_mark_error]}),
    )


def failure_of(response: Any, address: Address) -> Failure:
    """The failure in a response that the library raised an error for."""
    unexplained = (response.status_code, ServerError(response.status_code, "", None))
    status_sent, error = response.extensions.get(_FOUND, unexplained)
    # With status 401, the server may show a part of the wrong key.
    message = "" if error.status == 401 else address.without_secrets(error.message)
    happened = f"answered with status {status_sent}"
    if status_sent != error.status:
        happened += " and an error"
    return Failure(happened, message, error.status, error.cause)
