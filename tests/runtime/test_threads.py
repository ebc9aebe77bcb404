import signal
import threading

import pytest

from rteframe._base.messages import collecting_warnings, warn
from rteframe._runtime.threads import in_threads


@pytest.fixture(autouse=True)
def _usual_ctrl_c():
    """A shell's background job ignores Ctrl-C, and so would tests that run as one."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("trouble", "raised"), [(lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt), ({}.popitem, KeyError)]
)
def test_trouble_while_a_result_is_stored_loses_none_in_flight_and_starts_no_more(trouble, raised):
    received = []

    def receive(results):
        is_first = not received
        received.extend(results.values())
        if is_first:
            trouble()

    with pytest.raises(raised):
        in_threads(str, range(10), 3, receive)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert sorted(received) == ["0", "1", "2"]


def test_no_more_than_the_limit_are_started_and_not_yet_received():
    received = {}
    outstanding = []
    together = threading.Barrier(3, timeout=30)

    def call(item):
        outstanding.append(item + 1 - len(received))
        together.wait()
        return -item

    in_threads(call, range(12), 3, received.update)
    assert received == {item: -item for item in range(12)}
    assert max(outstanding) == 3


def test_a_failed_call_is_raised_after_the_others_in_flight_are_received():
    received = {}
    released = threading.Event()

    def call(item):
        if item == 0:
            # The others end only once this failure has had time to be seen.
            threading.Timer(0.2, released.set).start()
            raise KeyError(item)
        released.wait(30)
        return item

    with pytest.raises(KeyError):
        in_threads(call, range(3), 3, received.update)
    assert received == {1: 1, 2: 2}


def test_a_second_ctrl_c_does_not_wait_for_the_calls_in_flight():
    released = threading.Event()
    ended = []

    def call(item):
        if item:
            released.wait(30)
        ended.append(item)

    def interrupt_twice(results):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        in_threads(call, range(2), 2, interrupt_twice)
    assert ended == [0]
    released.set()


def test_a_calls_warnings_reach_the_callers_collector():
    with collecting_warnings(silent=True) as warnings:
        in_threads(warn, ["one", "two"], 2, lambda _: None)
    assert sorted(warnings) == ["one", "two"]
