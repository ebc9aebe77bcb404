"""No command writes over a file that it, or the run that it shows, was made from."""

from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, plugin, write

READS_A_FILE = """
    import helper
    from rteframe.files import read_text
    def part(t, h): return len(t.raw) * float(read_text(Path("weight.csv")))
"""
RUN = "run --train data/train.xml --test data/test.xml --normaliser stem:stop_file=stop.txt --name mine"


@pytest.fixture(autouse=True)
def _files():
    for side in ("train", "test"):
        write(f"data/{side}.xml", (DEMO / f"demo_{side}.xml").read_bytes())
    write("stop.txt", "the")
    write("weight.csv", "1")
    write("helper.py", "")
    write("sweep.toml", "[[data]]\ntrain = 'data/train.xml'\ncv = 2\n[[system]]\nscorers = ['dice']")
    plugin(READS_A_FILE)


def assert_kept(cli, line, victim):
    before = Path(victim).read_bytes()
    assert "is an input" in cli(*line.split(), "--format", "csv", "--output", victim, status=2).err
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize("command", ["export mine", "explain mine", "compare mine mine", "leaderboard", "remove mine"])
def test_a_stored_runs_files_are_kept(cli, command):
    cli(*RUN.split())
    for victim in ("data/test.xml", "data/train.xml", "stop.txt"):
        assert_kept(cli, command, victim)


@pytest.mark.parametrize(
    ("line", "victim"),
    [
        (RUN, "stop.txt"),
        ("score data/test.xml --normaliser stem:stop_file=stop.txt", "stop.txt"),
        ("run --plugin plugin.py --scorer mine", "plugin.py"),
        ("run --plugin plugin.py --scorer mine", "helper.py"),
        ("run --plugin plugin.py --scorer mine", "weight.csv"),
        ("sweep sweep.toml", "data/train.xml"),
    ],
)
def test_what_a_part_or_an_experiment_reads_is_kept(cli, line, victim):
    assert_kept(cli, line, victim)


def test_a_fitted_system_keeps_its_training_file_and_forgets_the_files_that_it_labelled():
    fitted = rteframe.fit("dice", rteframe.Data(train="data/train.xml"))
    earlier = write("earlier.csv", "text,hypothesis\na,b")
    fitted.predict(earlier)
    predictions = fitted.predict("data/test.xml")
    for victim in ("data/train.xml", "data/test.xml"):
        with pytest.raises(rteframe.InputError, match="is an input"):
            predictions.save(victim, "csv")
    predictions.save(earlier)
    assert earlier.read_text().startswith("id,")


def test_an_output_that_is_an_input_stops_the_job_before_its_work(cli):
    assert_kept(cli, RUN, "data/test.xml")
    assert not Path(".rteframe").exists()


def test_python_keeps_them_too():
    run = rteframe.run(
        rteframe.System(normaliser="stem:stop_file=stop.txt"),
        rteframe.Data("demo", test=rteframe.read("data/test.xml")),
    )
    for victim in ("stop.txt", "data/test.xml"):
        with pytest.raises(rteframe.InputError, match="is an input"):
            run.predictions().save(victim, "csv")


def test_an_earlier_output_is_replaced(cli):
    for scorer in ("dice", "cosine"):
        cli("run", "--scorer", scorer, "--output", "out.txt")
    assert Path("out.txt").read_text(encoding="utf-8").startswith("cosine")
