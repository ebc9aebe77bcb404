"""A stored run or a saved system may be someone else's, and so may the address in it."""

import pytest

import rteframe
from benchmarks.loopback import serving
from tests.llm.conftest import Judge
from tests.support import plugin, write

USES = [
    "predict pairs.csv --fitted=saved",
    "predict pairs.csv --run=theirs",
    "run --test=pairs.csv --fitted=saved",
]


def store(cli, judge, scorer):
    write("pairs.csv", "text,hypothesis,label\n0.8 a,b,yes\n0.2 c,d,no\n")
    cli("run", "--test=pairs.csv", "--scorer", scorer, "--name=theirs", "--save-fitted=saved", "--no-cache")
    judge.requests.clear()


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("use", USES)
def test_a_stored_address_gets_nothing_until_the_user_gives_it(cli, judge, monkeypatch, use, held):
    store(cli, judge, rteframe.spec("claims", scorer=judge.spec()) if held else judge.spec())
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private-key")
    assert f"--scorer llm:base_url={judge.url}" in cli(*use.split(), status=2).err
    assert not judge.requests
    cli(*use.split(), "--scorer", f"llm:base_url={judge.url}")
    assert len(judge.requests) == 2


def test_an_address_in_the_environment_is_the_users(cli, judge, monkeypatch):
    store(cli, judge, judge.spec())
    monkeypatch.setenv("OPENAI_BASE_URL", judge.url)
    assert rteframe.load("saved").check("0.8 a", "b")


def test_a_saved_judge_is_moved_to_the_users_own_server(cli, judge):
    store(cli, judge, judge.spec())
    mine = Judge()
    with serving(mine) as url:
        assert rteframe.load("saved", options=f"llm:base_url={url}").check("0.8 a", "b")
    assert (len(mine.requests), len(judge.requests)) == (1, 0)


def test_a_judge_saved_with_one_server_is_not_sent_to_the_default_one(cli, judge, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", judge.url)
    store(cli, judge, "llm:model=tiny")
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(rteframe.InputError, match="If its service has moved"):
        rteframe.load("saved")


def test_a_saved_judge_takes_prices_and_concurrency_but_no_other_model(cli, judge, monkeypatch):
    store(cli, judge, judge.spec())
    monkeypatch.setenv("OPENAI_BASE_URL", judge.url)
    test = ["run", "--test=pairs.csv", "--fitted=saved", "--scorer"]
    run = cli.json(*test, "llm:model=tiny,concurrency=1,input_price=1000,output_price=0")
    assert run["usage"]["cost"] == pytest.approx(0.2)
    assert "untracked options" in cli(*test, "llm:model=other", status=2).err


def test_any_plugins_stored_address_needs_the_user(cli, judge):
    plugin("def part(t, h, *, url: str = ''): return 1.0\npart.gives_probabilities = True")
    write("pairs.csv", "text,hypothesis,label\na,b,yes\nc,d,no\n")
    cli("run", "--test=pairs.csv", "--plugin=plugin.py", f"--scorer=mine:url={judge.url}", "--save-fitted=saved")
    assert judge.url in cli("predict", "pairs.csv", "--fitted=saved", "--plugin=plugin.py", status=2).err
