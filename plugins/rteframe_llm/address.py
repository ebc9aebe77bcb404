"""Where the server is, and the secrets that go with it."""

import os
import re
from urllib.parse import unquote, urlsplit

from attrs import field, frozen

from rteframe import ResourceError

_OPENAI = "https://api.openai.com/v1"
# The library demands a key, and a server of one's own seldom does.
_NO_KEY = "not-given"
_SHORTEST_REAL_KEY = 8


def _key() -> str:
    return os.environ.get("OPENAI_API_KEY", "").strip()


@frozen
class Address:
    url: str = field(repr=False)

    def __str__(self) -> str:
        """The URL without its user name and password."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2].lower()).geturl()

    def key(self) -> str:
        key = _key()
        if not key and str(self) == _OPENAI:
            raise ResourceError("llm needs a key in OPENAI_API_KEY, or a server of your own as base_url=URL.")
        if not (key.isascii() and key.isprintable()):
            raise ResourceError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        return key or _NO_KEY

    def without_secrets(self, message: str) -> str:
        """A server's message with the key and the password hidden, as it may repeat what it was sent."""
        parts = urlsplit(self.url)
        password = parts.password or parts.username or ""
        for secret in filter(None, (_key(), password, unquote(password))):
            pattern = re.escape(secret)
            if len(secret) < _SHORTEST_REAL_KEY and secret.isalnum():
                # A stand-in for a key, such as "x", must not garble other words.
                pattern = rf"\b{pattern}\b"
            message = re.sub(pattern, "***", message)
        return message


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and url.isprintable() and not any(mark in url for mark in "?# ")


def find_address(base_url: str | None) -> Address:
    """The address in the option, or else in the environment. No error repeats it, as it may hold a password."""
    url = os.environ.get("OPENAI_BASE_URL", _OPENAI) if base_url is None else base_url
    url = url.strip().rstrip("/")
    if not _is_plain_url(url):
        where = "OPENAI_BASE_URL" if base_url is None else "base_url="
        raise ValueError(f"{where} must be an address like http://localhost:8000/v1, with no query.")
    if base_url is not None and "@" in urlsplit(url).netloc:
        raise ValueError("base_url= is stored with the run, so an address with a password goes in OPENAI_BASE_URL.")
    return Address(url)
