"""The judge as a part: its options, what its cached answers depend on, and its secrets."""

import base64
import json
import signal
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

import rteframe
from benchmarks.loopback import Response, serving
from rteframe import testing
from rteframe_llm.address import find_address
from tests.support import start, wait_for, write

PAIRS = [rteframe.Pair(f"{number / 40} text", "claim", number > 20) for number in range(1, 40, 2)]
KEY = "sk-loopback-0123456789"


@pytest.fixture
def pairs_file():
    rows = [json.dumps({"text": pair.text, "hypothesis": pair.hypothesis, "label": pair.label}) for pair in PAIRS]
    return write("pairs.jsonl", "\n".join(rows))


def command(judge, pairs_file, **options):
    return ["run", "--test", pairs_file, "--scorer", judge.spec(**options), "--decider", "threshold:value=0.5"]


def everything_stored():
    return b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_it_keeps_the_scorers_contract(judge):
    testing.assert_conforms(judge.spec(), "scorer")


def test_a_run_has_tokens_and_cost_and_a_second_is_free_at_todays_prices(judge, cli, pairs_file):
    tokens = {"calls": 20, "input_tokens": 2000, "output_tokens": 40}
    assert cli.json(*command(judge, pairs_file))["usage"] == tokens
    again = cli.json(*command(judge, pairs_file, input_price=2.5, output_price=10, concurrency=2, timeout=9, retries=1))
    assert again["usage"] == {**tokens, "cost": 0.0054}
    assert (len(judge.requests), again["metrics"]["accuracy"]) == (20, 1)
    assert {request.body["temperature"] for request in judge.requests} == {0}


def test_answers_are_kept_by_model_prompt_and_server_but_not_by_key(judge, monkeypatch):
    def is_asked(**options):
        before = len(judge.requests)
        judge.scores(PAIRS[:1], **options)
        return len(judge.requests) > before

    assert [is_asked(), is_asked(), is_asked(model="other")] == [True, False, True]
    assert is_asked(prompt=write("a.txt", '{"Q": {text}}\nso {hypothesis}?'))
    assert judge.requests[-1].prompt == '{"Q": 0.025 text}\nso claim?'
    assert not is_asked(prompt=write("b.txt", Path("a.txt").read_bytes()))
    assert is_asked(prompt=write("a.txt", "{text} then {hypothesis}?"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert not is_asked()
    with serving(judge) as other:
        for url in (judge.url, other):
            monkeypatch.setenv("OPENAI_BASE_URL", url)
            assert [is_asked(base_url=None), is_asked(base_url=None)] == [True, False]


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_is_sent_and_never_stored_or_shown(judge, cli, pairs_file, monkeypatch, status):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    done = cli(*command(judge, pairs_file), "--save-fitted", "checker")
    assert judge.requests[0].headers["authorization"] == f"Bearer {KEY}"
    judge.fault = lambda request: Response({"error": {"message": f"got {request.headers['authorization']}"}}, status)
    failed = cli(*command(judge, pairs_file, model="other"), "--debug", status=1)
    assert f"status {status}" in failed.err
    assert KEY not in f"{done}{failed}{everything_stored()!r}".replace("\\n", "")


def test_a_password_in_the_address_comes_from_the_environment_and_is_not_kept(judge, cli, pairs_file, monkeypatch):
    url = judge.url.replace("//", "//me:hunter2@")
    refused = cli(*command(judge, pairs_file, base_url=url), status=2)
    assert "OPENAI_BASE_URL" in refused.err
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    done = cli.json(*command(judge, pairs_file, base_url=None), "--save-fitted", "checker")
    assert judge.requests[0].headers["authorization"] == f"Basic {base64.b64encode(b'me:hunter2').decode()}"
    assert judge.url in done["signature"]
    assert "hunter2" not in f"{refused}{done}{everything_stored()!r}"


def test_the_default_address_is_openais_which_needs_a_key(judge):
    address = find_address(None)
    assert str(address) == "https://api.openai.com/v1"
    with pytest.raises(rteframe.ResourceError, match="OPENAI_API_KEY"):
        address.key()


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"base_url": "127.0.0.1/v1"}, "an address like"),
        ({"base_url": ""}, "an address like"),
        ({"base_url": "http://127.0.0.1:port"}, "an address like"),
        ({"model": ""}, "model"),
        ({"concurrency": 0}, "concurrency"),
        ({"input_price": 1}, "both input_price= and output_price="),
        ({"prompt": "half.txt"}, "needs {hypothesis}"),
    ],
)
def test_a_wrong_option_is_refused_before_any_request(judge, options, shown):
    write("half.txt", "Is {text} true?")
    with pytest.raises(rteframe.InputError, match=shown):
        judge.scores(PAIRS, **options)
    assert not judge.requests


def test_without_the_extra_it_is_listed_and_names_the_install_command(judge, cli, pairs_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "llm" in [part["name"] for part in cli.json("plugins")]
    assert 'pip install ".[llm]"' in cli(*command(judge, pairs_file), "--skip-failed", status=1).err


def test_no_request_is_made_unless_the_judge_is_named(judge, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", judge.url)
    for arguments in (["plugins"], ["plugins", "show", "llm"], ["run"], ["leaderboard"]):
        cli(*arguments)
    assert not judge.requests


def test_a_saved_judge_checks_a_list_of_documents(judge):
    rteframe.fit(judge.system()).save("checker")
    verdict = rteframe.load("checker", options=f"llm:base_url={judge.url}").check(["0.7 first", "second"], "claim")
    assert (verdict.predicted, verdict.confidence) == (True, 0.7)
    assert "second" in judge.requests[0].prompt


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("ending", "status", "lost"), [("SIGKILL", -9, 4), ("SIGINT", 130, 0)])
def test_a_run_that_is_ended_asks_again_only_for_what_was_lost_in_flight(judge, cli, pairs_file, ending, status, lost):
    go_on, arguments, answered = threading.Event(), command(judge, pairs_file, concurrency=4), iter(range(1, 10))
    judge.fault = lambda request: not next(answered, 0) and go_on.wait(60) and None
    with start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_for(lambda: len(judge.requests) == 9 + 4)
        process.send_signal(getattr(signal, ending))
        assert ("4 calls in flight" in process.stderr.readline()) == (not lost)
        go_on.set()
        assert process.wait(60) == status
    assert len(judge.requests) == 13
    assert cli.json(*arguments)["usage"]["calls"] == 20
    assert Counter(Counter(map(judge.number, judge.requests)).values()) == Counter({1: 20 - lost, 2: lost})
