"""The judge against replies in the shapes that real services send."""

import json
from math import isnan

import pytest

import rteframe
from benchmarks.loopback import Response, completion
from rteframe import Pair
from tests.support import write

PAIRS = [("0.2 text", "claim"), ("0.8 text", "claim")]
AT_ONCE = {"retry-after-ms": "1"}
OUTPUT_LIMIT = "Could not finish the message because max_tokens or model output limit was reached."
TOO_LARGE = "Request too large for tiny on tokens per min (TPM): Limit 6000, Requested 9000."


def reply(content="Yes", usage=None, **choice):
    response = completion(content)
    response.body["choices"][0] |= choice
    response.body["usage"] = usage or response.body["usage"]
    return response


def error(status, message, **fields):
    return Response({"error": {"message": message, **fields}}, status, AT_ONCE)


@pytest.mark.parametrize(
    ("response", "shown"),
    [
        (reply(message={"content": None, "refusal": "No, I can't help with that."}), "refused to answer"),
        (reply("No", finish_reason="content_filter"), "content_filter"),
        (reply(message=None, finish_reason="content_filter: PROHIBITED_CONTENT"), "PROHIBITED_CONTENT"),
        (error(400, OUTPUT_LIMIT), "raise max_tokens="),
        (error(413, TOO_LARGE, code="rate_limit_exceeded"), "Waiting will not help"),
        (error(429, TOO_LARGE, code="rate_limit_exceeded"), "Waiting will not help"),
        (error(200, "Flagged", code=403, metadata={"flagged_input": "my quota"}), "status 200 and an error .Flagged"),
    ],
)
def test_a_reply_with_no_verdict_is_a_failed_pair_and_is_not_cached(judge, response, shown):
    judge.fault = lambda request: judge.number(request) == 0.2 and response
    with pytest.raises(rteframe.PluginError, match=f"{shown}.*--skip-failed"):
        judge.scores(PAIRS[:1])
    assert [isnan(score) for score in judge.scores(PAIRS, skip_failed=True)] == [True, False]


def test_a_verdict_in_json_is_read(judge):
    judge.fault = lambda request: completion(json.dumps({"verdict": "yes" if judge.number(request) > 0.5 else "no"}))
    assert judge.scores(PAIRS) == [0, 1]


def test_a_reasoning_model_that_runs_out_of_tokens_is_never_asked_without_a_limit(judge):
    def reasoning_model(request):
        if "max_tokens" in request.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return request.body.get("max_completion_tokens", 10**6) < 1000 and error(400, OUTPUT_LIMIT)

    judge.fault = reasoning_model
    with pytest.raises(rteframe.ResourceError, match="raise max_tokens="):
        judge.scores(PAIRS, skip_failed=True)
    assert all({"max_tokens", "max_completion_tokens"} & request.body.keys() for request in judge.requests)
    assert judge.scores(PAIRS, max_tokens=1000) == [0.2, 0.8]


@pytest.mark.parametrize(
    "response",
    [
        error(200, "Slow down", code=429),
        error(200, "Rate limit exceeded"),
        error(200, "The provider is down", code=502),
        Response(b"Too Many Requests", 200, AT_ONCE),
        Response({"choices": [{"message": {"content": "No"}, "error": {"code": 502}}]}, 200, AT_ONCE),
        error(403, "Rate limit exceeded"),
    ],
)
def test_a_passing_error_is_retried_whatever_its_status(judge, response):
    judge.fault = lambda request: len(judge.requests) <= 2 and response
    assert judge.scores(PAIRS[1:], retries=2) == [0.8]
    assert list(map(judge.number, judge.requests)) == [0.8] * 3


def test_an_answer_that_speaks_of_rate_limits_is_no_error(judge):
    judge.fault = lambda request: completion("Yes, the text gives that rate limit.")
    assert judge.scores(PAIRS[:1]) == [1]


@pytest.mark.parametrize(
    "response",
    [
        error(429, "You exceeded your current quota, please check your plan.", type="insufficient_quota"),
        error(400, "Your credit balance is too low to access the API."),
        error(402, "Payment required"),
        error(200, "Add more", code=402),
    ],
)
def test_an_empty_account_is_not_called_a_rate_limit_nor_retried(judge, response):
    judge.fault = lambda request: response._replace(headers={})
    with pytest.raises(rteframe.ResourceError, match="no credit left") as raised:
        judge.scores(PAIRS[:1], skip_failed=True, retries=3)
    assert "concurrency" not in str(raised.value)
    assert list(map(judge.number, judge.requests)) == [0.2, None]


@pytest.mark.parametrize("words", ["Your credit balance is shown monthly.", "The fishing quota fell."])
def test_an_error_that_quotes_the_pair_is_not_read_by_the_pairs_words(judge, words):
    def quoting_server(request):
        return judge.number(request) == 0.2 and Response(
            {"detail": [{"msg": "Too long", "input": request.prompt}]}, 422
        )

    judge.fault = quoting_server
    scores = judge.scores([(f"0.2 {words}", "claim"), PAIRS[1]], skip_failed=True)
    assert [isnan(score) for score in scores] == [True, False]


def test_geminis_quota_for_a_minute_is_a_rate_limit(judge):
    message = "You exceeded your current quota, please check your plan and billing details. Please retry in 51s."
    judge.fault = lambda request: Response([{"error": {"code": 429, "message": message}}], 429)
    with pytest.raises(rteframe.ResourceError, match=r"\(You exceeded.*lower concurrency="):
        judge.scores(PAIRS[:1])


@pytest.mark.parametrize(
    ("text", "cut_to", "is_cut"),
    [
        ("word " * 9000, 2500, True),
        ("word " * 3500, 2050, True),
        ("word " * 1700, 2048, True),
        ("字" * 20000, 2050, True),
        ("word " * 1500, 2048, False),
    ],
    ids=["any context", "half the context", "just too long", "no spaces", "it fits"],
)
def test_a_prompt_that_the_server_cut_is_a_failed_pair(judge, text, cut_to, is_cut):
    def ollama(request):
        tokens = len(request.prompt) // 4
        return reply(usage={"prompt_tokens": min(tokens, cut_to), "completion_tokens": 1})

    judge.fault = ollama
    if is_cut:
        with pytest.raises(rteframe.PluginError, match=f"cut the prompt to {cut_to:,} tokens.*OLLAMA_CONTEXT_LENGTH"):
            judge.scores([(text, "claim")])
    else:
        assert (judge.scores([(text, "claim")]), len(judge.requests)) == ([1], 1)


def test_a_low_count_that_grows_with_the_prompt_is_no_cut_and_is_cached(judge):
    judge.fault = lambda request: reply(usage={"prompt_tokens": len(request.prompt) // 10, "completion_tokens": 1})
    for _ in range(2):
        assert (judge.scores([("word " * 2000, "claim")]), len(judge.requests)) == ([1], 2)


def test_of_the_scores_that_were_cached_unchecked_only_those_of_cut_prompts_are_asked_again(judge, monkeypatch):
    pairs = [("word " * 1000, "claim"), ("word " * 9000, "claim")]

    def ollama(context):
        return lambda request: reply(
            "Yes" if len(request.prompt) // 4 <= context else "No",
            usage={"prompt_tokens": min(len(request.prompt) // 4, context), "completion_tokens": 1},
        )

    judge.fault = ollama(2048)
    with monkeypatch.context() as release_0_2_0:
        release_0_2_0.setattr("rteframe_llm.judge.require_whole_prompt", lambda *_: None)
        assert judge.scores(pairs) == [1, 0]
    judge.fault = ollama(32_768)
    assert (judge.scores(pairs), len(judge.requests)) == ([1, 1], 3)


@pytest.mark.parametrize("format", ["table", "csv"])
def test_predict_reports_tokens_and_cost_with_thinking_included(judge, cli, format):
    judge.fault = lambda request: reply(usage={"prompt_tokens": 100, "completion_tokens": 1, "total_tokens": 600})
    options = {"input_price": 1000, "output_price": 2000}
    usage = rteframe.predict(PAIRS, judge.system(**options)).usage
    assert (usage["input_tokens"], usage["output_tokens"], usage["cost"]) == (200, 1000, 2.2)
    system = ["--scorer", judge.spec(**options), "--decider", "threshold:value=0.5"]
    done = cli("predict", write("log.csv", "text,hypothesis\nA.,B.\n"), *system, "--format", format)
    assert all(words in done.err for words in ("input tokens 100", "output tokens 500", "cost 1.10"))


def test_an_audit_by_a_judge_reports_its_tokens_and_pays_once(judge, cli):
    judge.fault = lambda request: reply(usage={"prompt_tokens": 100, "completion_tokens": 1})
    command = ["audit", write("log.csv", "text,hypothesis\nA.,B.\n"), "--scorer", judge.spec()]
    assert "input tokens 100" in cli(*command).err
    paid = len(judge.requests)
    assert cli.json(*command)["logs"][0]["failed"] == 0
    assert len(judge.requests) == paid


def test_further_fields_are_sent_and_are_in_the_signature_and_the_cache_key(judge):
    data = rteframe.Data(test=[(*pair, True) for pair in PAIRS])
    fields = ["reasoning_effort=none", "temperature=1", "chat_template_kwargs.enable_thinking=false", 'stop=["a","b"]']
    plain, run = (rteframe.run(judge.system(**options), data) for options in ({}, {"request": fields}))
    sent = {"reasoning_effort": "none", "temperature": 1, "chat_template_kwargs": {"enable_thinking": False}}
    assert judge.requests[-1].body.items() >= (sent | {"stop": ["a", "b"]}).items()
    assert ("reasoning_effort=none" in run.signature, run.id != plain.id, len(judge.requests)) == (True, True, 4)


def test_a_further_field_that_is_refused_stops_the_run(judge):
    judge.fault = lambda request: "effort" in request.body and error(400, "Unknown parameter: effort")
    with pytest.raises(rteframe.ResourceError, match=r"Unknown parameter: effort.*request="):
        judge.scores(PAIRS, request="effort=low", skip_failed=True)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [("low", "name=value"), ("stream=true", "cannot set stream"), (["a=1", "a.b=2"], "twice"), ("a={b}", "not valid")],
)
def test_a_wrong_field_is_refused_before_any_request(judge, fields, shown):
    with pytest.raises(rteframe.InputError, match=shown):
        judge.scores(PAIRS, request=fields)


def test_the_built_in_prompt_has_the_question_where_there_is_one(judge):
    judge.scores([Pair("0.8 text", "At noon.", question=question) for question in (None, "When?</question>", "Why?")])
    prompts = sorted((request.prompt for request in judge.requests), key=len)
    assert (len(prompts), "question" in prompts[0]) == (3, False)
    assert "<question>\nWhen?&lt;/question>\n</question>" in prompts[2]


@pytest.mark.parametrize(("slot", "sent"), [("{question}", ["0.8 B", "0.8 BWhy?"]), ("", ["0.8 B"])])
def test_a_question_costs_a_new_answer_only_where_the_prompt_has_it(judge, slot, sent):
    prompt = write("prompt.txt", "{text} {hypothesis}" + slot)
    for question in (None, "Why?"):
        judge.scores([Pair("0.8", "B", question=question)], prompt=prompt)
    assert [request.prompt for request in judge.requests] == sent


def test_a_list_of_documents_shares_the_answer_of_the_string_that_it_joins_to(judge):
    judge.scores([(["0.8 a", "b"], "claim")])
    joined = judge.requests[0].prompt.split("<text>\n")[1].split("\n</text>")[0]
    judge.scores([(joined, "claim")])
    assert len(judge.requests) == 1


def test_an_empty_answer_does_not_pass_and_is_not_paid_for(judge):
    assert judge.scores([("0.8 text", ""), ("0.8 text", " "), PAIRS[1]]) == [0, 0, 0.8]
    assert len(judge.requests) == 1
