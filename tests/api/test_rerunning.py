import json
import shutil
import tomllib
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, InputError, System
from tests.support import ROOT, plugin, write

WORDS = """
class part:
    def __init__(self, words: Path):
        self.words = set(words.read_text().split())

    def identity(self):
        import os
        return os.environ.get("MODEL", "small")

    def score(self, pairs):
        return [len(self.words & set(text.raw.split())) for text, _ in pairs]
"""
RUN = ["run", "--plugin=mine.py", "--preset=melbourne-cosine-stem", "--scorer=mine:words=words.txt"]
RUN += ["--decider=logistic", "--train=data/train.jsonl", "--test=data/test.jsonl", "--train-limit=20", "--seed=3"]


def rows(start, count=40):
    return [
        {"text": f"cat {n} sat" if n % 3 else f"dog {n} ran", "hypothesis": f"cat {n}", "label": n % 2 == 0}
        for n in range(start, start + count)
    ]


@pytest.fixture
def move(tmp_path, monkeypatch):
    """Start in a project's folder. Calling this moves the project, without its store, and goes with it."""
    Path("project").mkdir()
    monkeypatch.chdir("project")
    plugin(WORDS, file="mine.py")
    write("words.txt", "cat")
    for side, start in (("train", 0), ("test", 100)):
        write(f"data/{side}.jsonl", "\n".join(map(json.dumps, rows(start))))

    def move():
        shutil.rmtree(".rteframe")
        monkeypatch.chdir(tmp_path)
        monkeypatch.chdir(Path("project").rename("moved"))

    return move


def facts(runs):
    return [(run["id"], run["name"], run["metrics"], run.get("reference"), run.get("p_value")) for run in runs]


@pytest.mark.parametrize("file", ["run.toml", "data/run.toml"])
def test_a_run_is_the_same_in_another_folder(cli, move, file):
    run = cli.json(*RUN)
    cli("export", run["id"], "-o", file)
    move()
    (again,) = cli.json("sweep", file)
    assert (again["id"], again["name"], again["metrics"]) == (run["id"], run["name"], run["metrics"])


def test_a_file_that_is_moved_alone_reads_its_files_where_they_were(cli, move, tmp_path, monkeypatch):
    run = cli.json(*RUN, "--name=ours", "--metric=f1")
    write(tmp_path / "alone/run.toml", cli("export", "ours", "--format=toml").out)
    monkeypatch.chdir(tmp_path / "alone")
    finished = cli("sweep", "run.toml", "--format=json")
    assert json.loads(finished.out)[0]["id"] == run["id"]
    assert "mine.py is not beside the experiment file" in finished.err


def test_a_leaderboard_of_several_seeds_is_the_same_in_another_folder(cli, move):
    data = ["--train=data/train.jsonl", "--test=data/test.jsonl", "--train-limit=20"]
    cli("sweep", "--scorer=dice", "--scorer=length-ratio", "--seed=0", "--seed=1", *data)
    cli("run", "--scorer=dice", "--train=data/train.jsonl", "--cv=3", "--seed=2")
    shown = ["leaderboard", "--baseline=length-ratio", "--metric=mcc"]
    board = cli.json(*shown)
    cli(*shown, "-o", "board.toml")
    move()
    again = cli.json("sweep", "board.toml")
    assert len(again) == 5
    assert facts(again) == facts(board)
    assert {run["metric"] for run in again} == {"mcc"}


def test_an_ablation_keeps_its_differences(move):
    board = rteframe.sweep(System("strings", "logistic"), Data("demo", limit=30), drop="dice")
    board.save("ablation.toml")
    move()
    assert rteframe.sweep("ablation.toml").to_json()[1]["difference"] == board.to_json()[1]["difference"]


def test_plugins_that_offer_one_name_are_kept_apart(cli, move):
    for file, sign in (("a.py", 1), ("b.py", -1)):
        plugin(f"def part(t, h): return {sign} * len(t.raw)", name="overlap", file=f"entries/{file}")
        cli("run", f"--plugin=entries/{file}", "--scorer=overlap", f"--name={file}")
    cli("run", "--plugin=entries", "--scorer=b/overlap")
    ids = {run["id"] for run in cli.json("leaderboard")}
    cli("leaderboard", "-o", "board.toml")
    move()
    assert len(ids) == 3
    assert {run["id"] for run in cli.json("sweep", "board.toml")} == ids


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("data/test.jsonl", "test set"),
        ("data/train.jsonl", "training set"),
        ("mine.py", "plugin mine"),
        ("words.txt", "file words= of mine:words=words.txt"),
        (None, "model or resource of mine:words=words.txt"),
    ],
)
def test_what_differs_is_named_and_nothing_else(cli, move, monkeypatch, file, named):
    run = cli.json(*RUN)
    cli("export", run["id"], "-o", "run.toml")
    if file:
        write(file, Path(file).read_text().replace("cat", "cow").replace("len(", "2 * len("))
    else:
        monkeypatch.setenv("MODEL", "large")
    error = cli("sweep", "run.toml", status=1).err
    assert f"and not {run['id']}. What differs: {named} (" in error
    assert error.count("in the file") == 1


def test_a_missing_plugin_file_stops_only_its_own_runs(cli, move):
    cli(*RUN)
    cli("run", "--scorer=dice")
    cli("leaderboard", "-o", "board.toml")
    Path("mine.py").unlink()
    finished = cli("sweep", "board.toml", "--format=json", status=2)
    assert "mine.py: the plugin file cannot be read" in finished.err
    assert [run["name"] for run in json.loads(finished.out)] == ["dice"]


def test_runs_that_cannot_be_rebuilt_are_named_with_the_reason(cli):
    kept = rteframe.run("dice")
    kept.predictions().save("theirs.csv")
    cli("import", "theirs.csv", "--data=demo", "--name=theirs")
    reasons = {
        rteframe.Workspace().get("theirs"): "imported predictions",
        rteframe.run(lambda text, hypothesis: len(text.raw)): "parts was passed in from Python",
        rteframe.run("dice", Data("demo", test=rows(0))): "data or its reader was passed in from Python",
        rteframe.run(rteframe.fit("cosine", "demo"), "demo"): "fitted before",
    }
    finished = cli("leaderboard", "--format=toml")
    assert [run["id"] for run in tomllib.loads(finished.out)["run"]] == [kept.id]
    for run, reason in reasons.items():
        for said in (finished.out, finished.err):
            assert reason in next(line for line in said.splitlines() if run.id in line)
        with pytest.raises(InputError, match=reason):
            run.render("toml")


def old_run(name, edit=lambda record: None):
    """A run that 0.2.0 stored, as if that had been in this folder."""
    shutil.copytree(ROOT / "tests/fixtures/released-0.2.0", ".", dirs_exist_ok=True)
    Path("store").rename(".rteframe")
    run = rteframe.Workspace().get(name)
    file = Path(".rteframe/runs", run.id, "run.json")
    record = json.loads(file.read_text().replace("/srv/study", Path.cwd().as_posix()))
    edit(record)
    file.write_text(json.dumps(record))
    return run


def on_own_files(record):
    record["test"]["name"] = f"{Path.cwd().name}/sentences-test.jsonl"
    record["recipe"]["data"] |= {"name": None, "train": str(Path("sentences-train.jsonl").absolute())}


@pytest.mark.parametrize(
    ("name", "edit"), [(name, len) for name in ("sample", "tuned", "failed", "search")] + [("sample", on_own_files)]
)
def test_a_run_of_0_2_0_is_made_again_and_only_the_release_differs(cli, name, edit):
    then = old_run(name, edit)
    cli("export", name, "-o", "old.toml")
    finished = cli("sweep", "old.toml", "--format=json", status=1)
    assert f"What differs: rteframe (0.2.0 in the file, {rteframe.__version__} here).\n" in finished.err
    (again,) = json.loads(finished.out)
    assert (again["name"], again["table"]) == (name, then.to_json()["table"])
    assert again["metrics"]["accuracy"] == then.metrics["accuracy"]


def test_an_old_run_that_does_not_say_where_its_files_are_is_refused(cli):
    shutil.copytree(ROOT / "tests/fixtures/released-0.1.0/store", ".rteframe")
    assert "rteframe 0.1.0 made it" in cli("export", "plugin", "--format=toml", status=2).err
    (run,) = tomllib.loads(cli("export", "folds", "--format=toml").out)["run"]
    assert (run["seed"], run["data"]["cv"], run["data"]["limit"]) == (1, 3, 16)


def test_a_file_holds_no_secret_and_a_name_stays_text(cli):
    source = 'def part(t, h, *, key: rteframe.Untracked[str] = ""): return len(t.raw)'
    name = 'a "b" \\ # [[run]] é'
    run = cli.json("run", "--plugin", plugin(source), "--scorer=mine:key=hunter2-hunter2", "--name", name)
    text = cli("export", run["id"], "--format=toml").out
    assert "hunter2" not in text
    assert tomllib.loads(text)["run"][0]["name"] == name
    assert "Leave out --public" in cli("leaderboard", "--public", "--format=toml", status=2).err


def test_listed_runs_take_no_other_data_or_seed(cli):
    write("runs.toml", '[[run]]\nscorers = "dice"\n')
    assert "its own data" in cli("sweep", "runs.toml", "--seed=1", status=2).err
    write("runs.toml", 'seed = 1\n[[run]]\nscorers = "dice"\n')
    assert "not a [[run]]" in cli("sweep", "runs.toml", status=2).err
