from functools import partial

import pytest

from rteframe._base.messages import warn
from rteframe._runtime.runtime import Runtime


def paid_work(runtime, calls):
    calls.append("called")
    runtime.account.usage.update(calls=2)
    runtime.account.failed_pairs.add("p1")
    warn("one pair failed")
    return "result"


def test_a_remembered_result_is_computed_once_and_charged_once_to_each_run():
    job = Runtime()
    calls = []
    accounts = []
    for _ in range(2):
        with job.new_run() as run:
            assert [run.remember("key", partial(paid_work, run, calls)) for _ in range(2)] == ["result"] * 2
        accounts.append(run.account)
    assert calls == ["called"]
    for account in accounts:
        assert (account.usage, account.failed_pairs, account.warnings) == ({"calls": 2}, {"p1"}, ["one pair failed"])
    # The first run's own clock has the time of the work.
    assert accounts[0].reused_seconds == 0 < accounts[1].reused_seconds


def test_work_that_raises_is_not_remembered_and_leaves_the_run_its_account():
    with Runtime().new_run() as run:
        account = run.account
        with pytest.raises(KeyError):
            run.remember("key", {}.popitem)
        assert run.account is account
        assert run.remember("key", lambda: "second try") == "second try"
