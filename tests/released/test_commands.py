import csv
import json
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

import rteframe
from tests.released.pinned import RELEASED, toml
from tests.support import DEMO, plugin, stored_runs, write

FLAGS = toml("flags.toml")
OUTPUTS = toml("outputs.toml")
TYPES = {str: "str", int: "number", float: "number", bool: "bool", type(None): "null", list: "list", dict: "object"}
BY_GROUP = ("groups", "group_sizes")


def prepare(folder):
    """The files and runs that the commands below name."""
    workspace = rteframe.Workspace(folder / ".rteframe")
    for data, tail, retriever in [("demo", "", None), ("demo-search", "-search", "bm25:k=2")]:
        for name, scorer in [("a", "levenshtein"), ("b", "subvcos")]:
            system = rteframe.System(scorer, normaliser="lower", retriever=retriever, name=name + tail)
            run = rteframe.run(system, data, workspace=workspace)
        run.predictions().save(folder / f"theirs{tail}.csv")
    shutil.copy(DEMO / "demo_test.xml", folder / "pairs.xml")
    shutil.copytree(DEMO / "search_test", folder / "topics")
    for name in ("dataset.py", "preset.py"):
        shutil.copy(RELEASED / "plugins" / name, folder)
    write(folder / "pairs.csv", "id,text,hypothesis,label\n1,A cat sat.,A cat.,yes\n2,Rain fell.,Snow fell.,no\n")
    write(folder / "study.toml", 'data = "demo"\n[[grid]]\nscorers = ["dice", "jaccard"]\n')
    write(folder / "lines.txt", "".join(f"The cat sat {'on mats ' * n}\n" for n in range(12)) + "The tram stopped.\n")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    prepare(folder := tmp_path_factory.mktemp("prepared"))
    return folder


@pytest.fixture
def files(prepared):
    shutil.copytree(prepared, ".", dirs_exist_ok=True)


def shape(value, path="", found=None):
    """The types met at each path. `[]` stands for any item of a list, and `*` for any group."""
    found = defaultdict(set) if found is None else found
    found[path].add(TYPES[type(value)])
    if isinstance(value, dict):
        for key, item in value.items():
            shape(item, f"{path}.{'*' if path.rpartition('.')[2] in BY_GROUP else key}".lstrip("."), found)
    elif isinstance(value, list):
        for item in value:
            shape(item, f"{path}[]", found)
    return found


def released_shape(command):
    """`(path, types)` for each key. A word `@name` or `PATH@name` stands for one of the shared shapes."""
    for word in OUTPUTS["commands"][command]["json"].split():
        prefix, at, name = word.partition("@")
        for each in OUTPUTS["shapes"][name].split() if at else [""]:
            path, types = (prefix + each).rsplit(":", 1)
            yield path, set(types.split("|"))


@pytest.mark.parametrize("command", FLAGS["commands"])
def test_a_command_takes_its_released_flags(cli, command):
    flags = " ".join(FLAGS["shared"].get(word, word) for word in FLAGS["commands"][command].split()).split()
    # No such option exists, so it passes only as a flag's value. A switch that took a value would swallow --format.
    value = "--not-an-option"
    given = [[flag.removesuffix("="), value] if flag.endswith("=") else [flag, "--format", value] for flag in flags]
    cli(*command.split(), *(word for each in given for word in each), "--help")


def test_an_unknown_flag_is_refused_even_beside_help(cli):
    # The test above rests on this.
    cli("run", "--not-an-option", "--help", status=2)


def test_the_program_takes_its_released_flags(cli):
    assert rteframe.__version__ in cli("--version").out
    shown = cli("--debug", "-h").out
    assert all(word in shown for word in ("--install-completion", "--show-completion"))


@pytest.mark.parametrize("command", OUTPUTS["commands"])
def test_a_command_prints_its_released_json_keys(cli, files, command):
    now = shape(cli.json(*shlex.split(command)))
    for path, types in released_shape(command):
        assert path in now, f"{path} is gone"
        # A null says nothing of the type that the key has otherwise.
        assert types == {"null"} or now[path] - {"null"} == types - {"null"}, path


@pytest.mark.parametrize("command", [name for name, output in OUTPUTS["commands"].items() if "csv" in output])
def test_a_command_prints_its_released_csv_columns(cli, files, command):
    header = next(csv.reader(cli(*shlex.split(command), "--format", "csv").out.splitlines()))
    then = OUTPUTS["commands"][command]["csv"].split()
    assert [name for name in then if name not in header] == []


def test_every_released_format_is_written(cli, files):
    general = ["table", "json", "jsonl", "csv", "tsv", "markdown", "latex", "html"]
    written = {name: cli("export", "a", "--format", name).out for name in [*general, "rte"]}
    written |= {name: cli("export", "a-search", "--format", name).out for name in ("tac", "trec", "qrels")}
    assert len(set(written.values()) - {""}) == 12
    assert cli("export", "a").out == written["table"]
    cli("export", "a", "-o", "out.tsv")
    assert Path("out.tsv").read_text().splitlines() == written["tsv"].splitlines()


@pytest.mark.parametrize(
    ("command", "defaults", "other"),
    [
        ("run", "--scorer subvcos --decider threshold --normaliser stem --data demo", "--data demo-search"),
        ("run --limit 30", "--seed 0 --language english", "--seed 1"),
        ("sweep --scorer dice --limit 30 --force", "--data demo --seed 0 --language english", "--language german"),
        ("score pairs.csv", "--scorer subvcos", "--scorer dice"),
        ("predict pairs.csv --data demo", "--scorer subvcos --decider threshold", "--scorer dice"),
        ("search lines.txt 'cat mats'", "--top 10 --scorer subvcos:hypothesis_counts=true", "--top 9"),
        ("compare a b", "--top 5 --metric accuracy", "--top 4"),
        ("compare a-search b-search", "--metric f1", "--metric recall"),
        ("explain a", "--top 5 --store .rteframe", "--top 4"),
        ("data show demo", "--side test", "--side train"),
    ],
)
def test_a_flag_keeps_its_default(cli, files, command, defaults, other):
    def result(flags):
        arguments = shlex.split(f"{command} {flags}")
        if arguments[0] not in ("run", "sweep"):
            return cli(*arguments).out
        printed = cli.json(*arguments)
        return (printed if arguments[0] == "run" else printed[0])["signature"]

    assert result("") == result(defaults) != result(other)


def test_a_new_plugin_is_a_scorer_in_a_folder_of_its_name_unless_told_otherwise(cli):
    cli("plugins", "new", "mine")
    assert "rteframe_scorers" in Path("mine/rteframe_mine.py").read_text()
    for kind in ("scorer", "normaliser", "expander", "decider", "reader", "retriever"):
        cli("plugins", "new", "mine", "--kind", kind, "--folder", kind)
        assert f"rteframe_{kind}s" in Path(kind, "rteframe_mine.py").read_text()


def test_repeated_flags_add_up(cli, files):
    run = cli.json("run", "--scorer=dice", "--scorer=jaccard", "--decider=logistic")
    assert run["features"] == ["dice", "jaccard"]
    crossed = "--scorer=dice --scorer=cosine --normaliser=lower --normaliser=words --decider=threshold"
    assert len(cli.json("sweep", *crossed.split(), "--decider=threshold:value=0.5", "--limit=10")) == 8
    crossed = "--scorer=dice --retriever=bm25:k=2 --retriever=subvcos:k=2 --data=demo-search"
    assert len(cli.json("sweep", *crossed.split())) == 2
    named = "--plugin=dataset.py --plugin=preset.py --preset=house --preset=melbourne-cosine-stem"
    assert len(cli.json("sweep", *named.split(), "--data=demo", "--data=questions")) == 4
    chosen = cli.json("leaderboard", "--name=a", "--name=b-*", "--data=demo", "--data=demo-search")
    assert {run["name"] for run in chosen} == {"a", "b-search"}
    left = cli.json("plugins", "--disable-plugin=builtin", "--disable-plugin=neural")
    assert not {part["plugin"] for part in left} & {"builtin", "neural"}


def test_compare_gives_the_second_run_less_the_first(cli, files):
    compared = cli.json("compare", "a", "b")
    assert (compared["first"]["name"], compared["second"]["name"]) == ("a", "b")
    assert compared["difference"] == pytest.approx(compared["second"]["value"] - compared["first"]["value"])


@pytest.mark.parametrize("metric", ["accuracy", "precision", "recall", "f1"])
def test_a_released_metric_can_be_tested(cli, files, metric):
    assert cli.json("compare", "a", "b", "--metric", metric)["metric"] == metric


def test_the_environment_names_the_store_and_the_plugins_to_leave_out(cli, monkeypatch):
    monkeypatch.setenv("RTEFRAME_STORE", "elsewhere")
    monkeypatch.setenv("RTEFRAME_DISABLE_PLUGINS", "neural,other")
    assert [cli.json("run")["id"]] == stored_runs("elsewhere")
    cli("plugins", "show", "nli", status=2)


@pytest.mark.parametrize(
    "command",
    [
        "nothing",
        "run --scorer nothing",
        "run --scorer dice:nothing=1",
        "run --train nothing.csv --cv 2",
        "run --format nothing",
        "sweep --scorer dice --scorer nothing",
        "leaderboard --metric nothing",
        "compare a a-search",
        "explain a nothing",
        "export nothing",
        "import pairs.csv --name theirs --data demo",
        "remove nothing",
        "score --text alone",
        "predict pairs.csv --run nothing",
        "search lines.txt",
        "plugins show nothing",
        "plugins check nothing",
        "plugins new mine --kind nothing",
        "data show nothing.csv",
        "data fetch nothing",
        "cache nothing",
    ],
)
def test_wrong_input_exits_with_2(cli, files, command):
    assert cli(*command.split(), status=2).err


@pytest.mark.parametrize(
    ("raised", "status"),
    [("KeyError", 1), ("rteframe.ResourceError('x')", 1), ("rteframe.InputError('x')", 2), ("KeyboardInterrupt", 130)],
)
@pytest.mark.parametrize("command", ["run", "sweep"])
def test_what_a_part_raises_sets_the_exit_status(cli, command, raised, status):
    cli(command, "--plugin", plugin(f"def part(t, h): raise {raised}"), "--scorer", "mine", status=status)


def test_a_failed_check_exits_with_1(cli):
    path = plugin("def part(t, h): return float('nan')")
    assert (
        json.loads(cli("plugins", "check", "mine", "--plugin", path, "--format=json", status=1).out)["passed"] is False
    )
