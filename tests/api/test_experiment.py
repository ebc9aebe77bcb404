import shutil

import pytest

import rteframe
from tests.support import DEMO, ROOT, plugin, write


def names(runs):
    return sorted(run["name"] for run in runs)


def test_paths_in_an_experiment_file_are_relative_to_it(cli):
    plugin("def part(t, h): return len(set(t.terms) & set(h.terms))", file="study/mine.py")
    shutil.copy(DEMO / "demo_train.xml", "study/pairs.xml")
    write("study/stop.txt", "the")
    experiment = """
        plugins = ["mine.py"]
        seed = 3
        [[data]]
        train = "pairs.xml"
        cv = 3
        [[system]]
        name = "both"
        scorers = ["mine", "cosine"]
        decider = "logistic"
        [[grid]]
        scorers = ["dice"]
        normalisers = ["stem", "stem:stop_file=stop.txt"]
    """
    runs = cli.json("sweep", write("study/sweep.toml", experiment))
    assert names(runs) == ["both", "dice/stem/seed=3", "dice/stem:stop_file=stop.txt/seed=3"]
    assert {run["protocol"] for run in runs} == {"cv:3,seed=3"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[system]]\nscorer = 'dice'", "Did you mean scorers"),
        ("[[system]\n", "line 1"),
        ("[[grid]]\nscorers = [1]", "wrong type"),
        ("seed = 1", "no system"),
    ],
)
def test_a_faulty_experiment_file_says_what_is_wrong(cli, content, message):
    error = cli("sweep", write("sweep.toml", content), status=2).err
    assert "sweep.toml" in error
    assert message in error


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/experiments/*.toml")), ids=lambda path: path.name)
def test_the_experiment_files_behind_the_docs_name_real_parts(path):
    from rteframe._api.experiment import read_experiment

    experiment = read_experiment(path)
    workspace = rteframe.Workspace(plugins=experiment.plugins)
    known = {part["name"] for part in rteframe.list_parts(workspace=workspace).to_json()}
    for system in experiment.systems:
        named = {
            spec.split(":")[0] for spec in [*system.scorers, system.preset, system.decider] if spec and "*" not in spec
        }
        assert named <= known
