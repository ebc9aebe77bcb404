"""The judge against a server that limits, stalls, fails and answers nonsense."""

import threading
from collections import Counter
from math import isnan

import pytest

import rteframe
import rteframe_llm.judge
from benchmarks.loopback import Response, completion
from rteframe._reports.runs.run import result_of
from tests.support import stored_runs

NUMBERS = [number / 20 for number in range(1, 20) if number != 10]
PAIRS = [rteframe.Pair(f"{number} text", "claim", number > 0.5) for number in NUMBERS]
AT_ONCE = {"retry-after-ms": "1"}
RATE_LIMIT = {"error": {"message": "Rate limit exceeded", "code": "rate_limit_exceeded"}}


def error(status, message="", headers=AT_ONCE):
    return Response({"error": {"message": message}}, status, headers)


@pytest.fixture
def stall():
    ended = threading.Event()
    yield lambda: ended.wait(30) and Response(None)
    ended.set()


@pytest.mark.parametrize("status", [429, 500, 503])
def test_limits_and_server_errors_are_retried_and_only_answers_are_counted(judge, status):
    tries = Counter()

    def twice(request):
        tries[request.prompt] += 1
        return tries[request.prompt] <= 2 and error(status)

    judge.fault = twice
    run = rteframe.run(judge.system(retries=2), rteframe.Data(test=PAIRS[7:11])).to_json()
    assert (run["metrics"]["accuracy"], run["usage"]["calls"], len(judge.requests)) == (1, 4, 12)


def test_a_request_that_stalls_is_made_again(judge, stall):
    judge.fault = lambda request: len(judge.requests) == 1 and stall()
    assert judge.scores(PAIRS[:1], timeout=0.5, retries=1) == [0.05]


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (completion("Banana"), "'Banana', which is neither yes nor no"),
        (error(400, "max_tokens and the prompt exceed the context"), "exceed the context"),
        (error(403, "flagged"), "flagged"),
    ],
)
def test_one_bad_pair_stops_the_run_or_is_skipped_and_no_other_is_paid_for_twice(judge, response, shown):
    judge.fault = lambda request: judge.number(request) == 0.15 and response
    options = {"concurrency": 2}
    with pytest.raises(rteframe.PluginError, match=f"on pair '3'.*{shown}.*--skip-failed"):
        judge.scores(PAIRS[:6], **options)
    scores = judge.scores(PAIRS[:6], skip_failed=True, **options)
    assert isnan(scores.pop(2))
    assert scores == [0.05, 0.1, 0.2, 0.25, 0.3]
    judge.fault = lambda request: None
    assert judge.scores(PAIRS[:6]) == NUMBERS[:6]
    asked = Counter(filter(None, map(judge.number, judge.requests)))
    assert asked == {**dict.fromkeys(NUMBERS[:6], 1), 0.15: 3}
    assert all(request.body["logprobs"] and request.body["max_tokens"] for request in judge.requests)


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (error(429, "slow down"), "status 429 .slow down.*lower concurrency="),
        (Response(RATE_LIMIT, 403), "status 403 .Rate limit exceeded.*lower concurrency="),
        (Response(RATE_LIMIT, 400), "status 400 .Rate limit exceeded.*lower concurrency="),
        (Response(RATE_LIMIT, 500), "status 500 .Rate limit exceeded.*lower concurrency="),
        (Response({"error": {"message": "No.", "type": "rate_limit_error"}}, 400), "status 400"),
        (Response(b"Too Many Requests", 403), "status 403"),
        (error(403, "Your quota is used up"), "status 403"),
        (error(403, "Later", {"Retry-After": "1"}), "status 403"),
        (Response({"error": {"code": 429}}), "status 200 and an error"),
        (error(503), "status 503"),
        (error(402, "out of credit"), "out of credit"),
    ],
)
def test_a_failure_that_is_not_the_pairs_fault_stops_the_run_which_then_resumes(judge, response, shown):
    judge.fault = lambda request: judge.number(request) == 0.85 and response
    system = judge.system(concurrency=2)
    with pytest.raises(rteframe.ResourceError, match=f"on pair '16'.*{shown}.*run it again"):
        rteframe.run(system, rteframe.Data(test=PAIRS), skip_failed=True)
    assert not stored_runs()
    judge.fault = lambda request: None
    assert rteframe.run(judge.system(), rteframe.Data(test=PAIRS), skip_failed=True).metrics["accuracy"] == 1
    asked = Counter(filter(None, map(judge.number, judge.requests)))
    assert asked == {**dict.fromkeys(NUMBERS, 1), 0.85: 2}


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (error(500, "it broke"), "status 500 .it broke"),
        (error(504), "status 504"),
        (error(408), "status 408"),
        (Response(b"<html>"), "no chat completion"),
        (Response(None), "could not be reached"),
        ("stall", "within timeout=0.5 seconds"),
    ],
)
def test_a_pair_that_fails_again_between_two_answered_probes_can_be_skipped(judge, stall, response, shown):
    judge.fault = lambda request: judge.number(request) == 0.1 and (stall() if response == "stall" else response)
    options = {"concurrency": 1, "timeout": 0.5 if response == "stall" else 30}
    first, skipped, last = judge.scores(PAIRS[:3], skip_failed=True, **options)
    assert (first, isnan(skipped), last) == (0.05, True, 0.15)
    asked = [number for number in map(judge.number, judge.requests) if number not in (first, last)]
    assert asked == [0.1, None, 0.1, None]
    with pytest.raises(rteframe.PluginError, match=f"on pair '2'.*{shown}.*--skip-failed"):
        judge.scores(PAIRS[:3], **options)


def test_a_pair_that_met_a_passing_server_error_gets_its_score(judge):
    judge.fault = lambda request: len(judge.requests) == 1 and error(500)
    assert judge.scores(PAIRS[:1], skip_failed=True) == [0.05]


@pytest.mark.parametrize(
    "responses",
    [[error(500), None, error(500), error(500)], [error(500), None, error(429), None]],
    ids=["the second probe fails", "the second try meets a rate limit"],
)
def test_a_pair_is_not_blamed_where_its_second_try_shows_an_outage(judge, responses):
    judge.fault = lambda request: responses[len(judge.requests) - 1]
    with pytest.raises(rteframe.ResourceError):
        judge.scores(PAIRS[:1], skip_failed=True)
    assert len(judge.requests) == 4


def test_a_rate_limit_with_status_400_is_not_taken_for_a_refused_parameter(judge):
    judge.fault = lambda request: len(judge.requests) <= 2 and Response(RATE_LIMIT, 400)
    with pytest.raises(rteframe.ResourceError, match="lower concurrency="):
        judge.scores(PAIRS[:1], skip_failed=True)
    assert all(request.body["logprobs"] for request in judge.requests)


def test_a_rate_limit_stops_a_scorer_that_holds_the_judge_too(judge):
    judge.fault = lambda request: judge.number(request) == 0.85 and error(429)
    with pytest.raises(rteframe.ResourceError, match="status 429"):
        rteframe.score(PAIRS, rteframe.spec("claims", scorer=judge.spec()), skip_failed=True)


def test_an_answer_that_was_already_on_its_way_does_not_put_the_blame_on_a_pair(judge, monkeypatch):
    answered, read_answer = threading.Event(), rteframe_llm.judge.probability_of_yes
    both_asked = threading.Barrier(2, timeout=30)
    monkeypatch.setattr(rteframe_llm.judge, "probability_of_yes", lambda reply: answered.set() or read_answer(reply))

    def out_of_credit(request):
        if judge.number(request):
            both_asked.wait()
        return judge.number(request) != 0.05 and answered.wait(30) and error(400, "the balance is too low")

    judge.fault = out_of_credit
    with pytest.raises(rteframe.ResourceError, match="balance"):
        judge.scores(PAIRS[:2], skip_failed=True)


def test_every_run_of_a_sweep_stores_what_the_judge_warned_of(judge):
    judge.fault = lambda request: completion("Yes", None)
    systems = [rteframe.System(judge.spec(), f"threshold:value={cut}") for cut in (0.4, 0.6)]
    runs = rteframe.sweep(systems, rteframe.Data(test=PAIRS))
    assert ["only 1 or 0" in str(result_of(run).record.warnings) for run in runs] == [True, True]


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (error(401), "OPENAI_API_KEY"),
        (error(404, "no such model"), "no such model.*model="),
        (error(400, "invalid model name"), "invalid model name"),
        (error(429, "out of credit"), "no credit left"),
        (error(503), "server is up"),
        (Response(b"<html>Welcome"), "no chat completion.*base_url="),
        (Response(None), "could not be reached"),
        ("stall", "within timeout.*Raise timeout="),
    ],
)
def test_a_server_that_works_for_no_pair_stops_the_run_at_once_even_when_skipping(judge, stall, response, shown):
    judge.fault = lambda request: stall() if response == "stall" else response
    with pytest.raises(rteframe.ResourceError, match=shown):
        judge.scores(PAIRS, skip_failed=True, concurrency=3, timeout=0.2 if response == "stall" else 30)
    assert len(list(filter(judge.number, judge.requests))) <= 3


def test_a_server_that_dies_midway_stops_the_run_and_a_fitted_system_recovers_with_it(judge):
    fitted = rteframe.fit(judge.system(concurrency=1))
    judge.fault = lambda request: len(judge.requests) > 5 and error(502)
    with pytest.raises(rteframe.ResourceError):
        fitted.predict(PAIRS, skip_failed=True)
    assert (len(judge.requests), rteframe.Workspace().cached_scores()) == (7, 5)
    judge.fault = lambda request: None
    assert fitted.check("0.8 text", "claim").confidence == 0.8


@pytest.mark.parametrize(
    ("refused", "status", "named", "left"),
    [
        (["logprobs"], 400, True, {"temperature", "max_tokens"}),
        (["logprobs"], 403, True, {"temperature", "max_tokens"}),
        (["top_logprobs"], 422, False, {"temperature", "max_tokens"}),
        (["temperature"], 400, True, {"logprobs", "top_logprobs", "max_tokens"}),
        (["max_tokens"], 400, True, {"logprobs", "top_logprobs", "temperature", "max_completion_tokens"}),
        (["max_tokens", "temperature", "logprobs"], 400, True, {"max_completion_tokens"}),
        (["max_tokens", "max_completion_tokens"], 400, True, {"logprobs", "top_logprobs", "temperature"}),
    ],
)
def test_a_refused_parameter_is_given_up_once_for_the_whole_run(judge, refused, status, named, left):
    def refuse(request):
        found = [name for name in refused if name in request.body]
        return found and error(status, f"Unsupported parameter: '{found[0]}'" if named else "Bad request")

    judge.fault = refuse
    assert judge.scores(PAIRS, concurrency=4) == NUMBERS
    assert judge.requests[-1].body.keys() - {"model", "messages"} == left
    assert len(judge.requests) <= len(PAIRS) + 4 + len(refused) + 1


def test_a_server_without_probabilities_or_usage_gives_verdicts_and_no_made_up_cost(judge, caplog):
    judge.fault = lambda request: completion("yes" if judge.number(request) > 0.5 else "no", usage=False)
    run = rteframe.run(judge.system(input_price=1, output_price=2), rteframe.Data(test=PAIRS)).to_json()
    assert (run["metrics"]["accuracy"], run["usage"]) == (1, {"calls": 18, "calls_without_logprobs": 18})
    assert (caplog.text.count("only 1 or 0"), caplog.text.count("does not count tokens")) == (1, 1)


def test_as_many_requests_as_were_asked_for_are_in_flight_together(judge):
    together = threading.Barrier(6, timeout=30)
    judge.fault = lambda request: together.wait() and None
    assert judge.scores(PAIRS, concurrency=6) == NUMBERS


def test_answers_without_log_probabilities_are_counted_also_from_the_cache(judge):
    judge.fault = lambda request: completion("Yes", None)
    data = rteframe.Data(test=[("0.9 a", "b", True), ("0.1 c", "d", False)])
    for _ in range(2):
        assert rteframe.run(judge.system(), data).to_json()["usage"]["calls_without_logprobs"] == 2
    assert len(judge.requests) == 2


def test_a_pair_that_meets_a_rate_limit_is_given_the_way_out(judge):
    judge.fault = lambda request: judge.number(request) and error(429, "slow down")
    with pytest.raises(rteframe.RteframeError, match="lower concurrency="):
        judge.scores([("0.9 a", "b")])
