"""The main tests' own isolation. Every connection here is to a socket that the test itself opened."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rteframe_builtin import nltk_data
from tests.sandbox import sitecustomize
from tests.support import ROOT, write

AVAILABLE = "from rteframe_builtin import nltk_data; print(nltk_data.RTE.available(), nltk_data.WORDNET.available())"
# Each test treats loopback as if it were another machine, and swallows the error.
OFFENDERS = """
import contextlib, socket, subprocess, sys
from tests.sandbox import sitecustomize

def test_in_the_process(monkeypatch):
    monkeypatch.setattr(sitecustomize, "is_loopback", lambda host: False)
    with contextlib.suppress(OSError):
        socket.create_connection({address})
    with socket.socket() as client, contextlib.suppress(OSError):
        client.connect({address})

def test_in_a_child():
    code = "import sitecustomize, socket; sitecustomize.is_loopback = lambda host: False; "
    subprocess.run([sys.executable, "-c", code + "socket.socket().connect({address})"])

def test_innocent():
    pass
"""


def available_in_a_child():
    return subprocess.check_output([sys.executable, "-c", AVAILABLE], text=True).split()


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost", b"localhost", None])
def test_loopback_is_allowed(host):
    assert sitecustomize.is_loopback(host)


@pytest.mark.parametrize("host", ["192.0.2.1", "2001:db8::1", "host.invalid", "localhost.invalid"])
def test_no_other_host_counts_as_loopback(host):
    assert not sitecustomize.is_loopback(host)


def test_a_refused_connection_is_never_made_and_fails_its_test_alone(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        write("test_offenders.py", OFFENDERS.format(address=server.getsockname()))
        command = [sys.executable, "-m", "pytest", "-p", "tests.sandbox.plugin", "test_offenders.py"]
        output = subprocess.run(command, capture_output=True, text=True).stdout
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    failed = [line.split()[1] for line in output.splitlines() if line.startswith("ERROR ")]
    assert failed == ["test_offenders.py::test_in_the_process", "test_offenders.py::test_in_a_child"], output
    assert "tried to reach 127.0.0.1" in output


def test_corpora_in_the_home_folder_are_hidden(monkeypatch):
    write("nltk_data/corpora/rte/file", "")
    monkeypatch.setenv("HOME", str(Path.cwd()))
    assert not nltk_data.RTE.available()
    assert available_in_a_child() == ["False", "False"]
    monkeypatch.delenv(sitecustomize.LOG_VARIABLE)
    assert nltk_data.RTE.available()


def test_a_test_sees_only_the_corpus_that_it_asks_for(rte):
    assert (rte.available(), nltk_data.WORDNET.available()) == (True, False)
    assert available_in_a_child() == ["True", "False"]
