from benchmarks.loopback import completion
from tests.support import write


def test_explaining_a_run_asks_no_server_and_its_export_imports(cli, judge):
    write("pairs.csv", "text,hypothesis,label\n0.8 a,b,yes\n0.2 c,d,no\n0.3 e,f,yes")
    judge.fault = lambda request: completion("Perhaps") if judge.number(request) == 0.3 else None
    options = ["--decider=threshold:value=0.5", "--test=pairs.csv", "--skip-failed", "--name=theirs"]
    run = cli.json("run", "--scorer", judge.spec(), *options)
    asked = len(judge.requests)
    assert list(cli.json("explain", "theirs", "1")["features"].values()) == [0.8]
    cli("cache", "clear")
    assert "would have to ask" in cli.json("explain", "theirs", "1")["notes"][0]
    assert len(judge.requests) == asked
    cli("export", "theirs", "--output=theirs.csv")
    imported = cli.json("import", "theirs.csv", "--name=again", "--test=pairs.csv")
    assert (imported["metrics"], imported["failed"]) == (run["metrics"], 1)
