"""A failure that is not the pair's fault stops even a job that skips failed pairs, whoever wrote the scorer."""

from types import SimpleNamespace
from urllib.error import HTTPError, URLError

import numpy as np
import pytest

import rteframe

PAIRS = [("good", "h"), ("bad", "h")]


def with_attributes(**attributes):
    error = RuntimeError("the request failed")
    vars(error).update(attributes)
    return error


def caused_by(cause):
    error = URLError("no answer")
    error.__context__ = cause
    return error


def failing_with(error):
    def scorer(text, hypothesis):
        if text.raw == "bad":
            raise error
        return 1

    return scorer


@pytest.mark.parametrize(
    "error",
    [
        ConnectionResetError(),
        TimeoutError(),
        caused_by(ConnectionRefusedError()),
        HTTPError("", 503, "busy", {}, None),
        with_attributes(status_code=429),
        with_attributes(response=SimpleNamespace(status_code=500)),
    ],
)
def test_an_outage_stops_the_job(error):
    with pytest.raises(rteframe.ResourceError, match=r"on pair '2'.*no fault of the pair"):
        rteframe.score(PAIRS, failing_with(error), skip_failed=True)


@pytest.mark.parametrize(
    "error", [ValueError("too long"), with_attributes(status_code=400), with_attributes(status=[])]
)
def test_a_fault_of_the_pair_is_skipped(error):
    scores = rteframe.score(PAIRS, failing_with(error), skip_failed=True)
    assert np.isnan(scores.values[:, 0]).tolist() == [False, True]
