"""Keeps a Python process of the main tests off the network, and away from NLTK data that its test did not ask for.

This folder is on the tests' PYTHONPATH, so each process that they start loads this file.
"""

import functools
import ipaddress
import os
import socket
import sys
from importlib.machinery import PathFinder

# Names the file that lists refused hosts. Where it is not set, nothing is refused or hidden.
LOG_VARIABLE = "RTEFRAME_TEST_NETWORK_LOG"


def is_loopback(host):
    host = os.fsdecode(host or "localhost")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _check(host):
    log = os.environ.get(LOG_VARIABLE)
    if log and not is_loopback(host):
        # The code under test may catch the error, so the log is what fails the test.
        with open(log, "a", encoding="utf-8") as stream:  # noqa: PTH123
            print(host, file=stream)
        raise OSError(f"the main tests may not reach {host}")


def _guard_lookup(name):
    look_up = getattr(socket, name)

    @functools.wraps(look_up)
    def guarded(host, *arguments, **options):
        _check(host)
        return look_up(host, *arguments, **options)

    setattr(socket, name, guarded)


def _guard_method(name):
    """An audit hook would come too late: these methods look a name up before they raise their event."""
    method = getattr(socket.socket, name)

    @functools.wraps(method)
    def guarded(self, *arguments):
        if self.family in (socket.AF_INET, socket.AF_INET6) and isinstance(arguments[-1], tuple):
            _check(arguments[-1][0])
        return method(self, *arguments)

    setattr(socket.socket, name, guarded)


def guard_sockets():
    for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr"):
        _guard_lookup(name)
    for name in ("connect", "connect_ex", "sendto"):
        _guard_method(name)


def hide_installed_corpora(nltk_data):
    """Only NLTK_DATA is searched, and not the home folder or the system's."""
    search_path = nltk_data._search_path
    nltk_data._search_path = lambda: search_path()[:1] if os.environ.get(LOG_VARIABLE) else search_path()


class _HideCorporaOnImport:
    """Importing the module at start-up would spoil the tests of what a command imports."""

    def find_spec(self, name, path, target=None):
        if name != "rteframe_builtin.nltk_data":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_hide(module):
            load(module)
            hide_installed_corpora(module)

        spec.loader.exec_module = load_and_hide
        return spec


if __name__ == "sitecustomize":
    guard_sockets()
    sys.meta_path.insert(0, _HideCorporaOnImport())
