import gzip
import sys
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

import rteframe
from tests.support import plugin, stored_runs, write

WHOLE_PLUGIN = '''
from rteframe import Sentence, hookimpl

def overlap(text: Sentence, hypothesis: Sentence) -> float:
    """Share of the hypothesis's terms that the text contains."""
    wanted = set(hypothesis.terms)
    return len(wanted & set(text.terms)) / len(wanted) if wanted else 0.0

@hookimpl
def rteframe_scorers():
    return {"overlap": overlap}
'''
PAIR = ["--text", "Cats sleep", "--hypothesis", "A cat sleeps often"]


@pytest.fixture
def installed(monkeypatch):
    write("site/installed_overlap.py", WHOLE_PLUGIN)
    write("site/extra-1.2.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1.2\n")
    write(
        "site/extra-1.2.dist-info/entry_points.txt", "[rteframe]\nmore = installed_overlap\nbroken = no_such_module\n"
    )
    monkeypatch.syspath_prepend(Path("site").absolute())
    monkeypatch.delitem(sys.modules, "installed_overlap", raising=False)


def test_a_whole_plugin_in_one_file_runs_on_both_tasks(cli):
    options = ["--plugin", write("overlap.py", WHOLE_PLUGIN), "--scorer", "overlap"]
    assert cli.json("score", *options, *PAIR) == [{"id": "1", "scores": {"overlap": 0.5}}]
    assert cli.json("run", *options)["metrics"]["accuracy"] > 0.55
    assert cli.json("run", *options, "--data", "demo-search")["metrics"]["f1"] > 0.55


def test_any_scorer_takes_a_normaliser_that_overrides_the_runs(cli):
    options = ["--plugin", write("overlap.py", WHOLE_PLUGIN), "--normaliser", "lower"]
    (row,) = cli.json("score", *options, "--scorer", "overlap", "--scorer", "overlap:normaliser=stem", *PAIR)
    assert row["scores"] == {"overlap": 0.0, "overlap:normaliser=stem": 0.5}


def test_an_entry_point_loads_beside_a_broken_one(cli, installed):
    assert "plugin broken (extra) failed to load" in cli("run", "--scorer", "overlap").err
    parts = {(part["kind"], part["name"]): part for part in cli.json("plugins")}
    assert (parts["scorer", "overlap"]["package"], parts["scorer", "overlap"]["version"]) == ("extra", "1.2")
    assert "no_such_module" in parts["problem", "broken"]["description"]


@pytest.mark.parametrize("switch", [["--disable-plugin", "more"], ["--disable-plugin", "extra"], ["--no-autoload"]])
def test_a_plugin_can_be_switched_off(cli, installed, switch):
    assert "no scorer named 'overlap'" in cli("run", "--scorer", "overlap", *switch, status=2).err
    cli("run", *switch)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (WHOLE_PLUGIN.replace("rteframe_scorers", "rteframe_scorer"), "Did you mean rteframe_scorers"),
        (WHOLE_PLUGIN.replace("@hookimpl\n", ""), "without @hookimpl"),
        (WHOLE_PLUGIN.replace('{"overlap": overlap}', "[overlap]"), "not a dict"),
        (WHOLE_PLUGIN.replace("scorers()", "scorers(config)"), "config"),
    ],
)
def test_a_faulty_plugin_is_named_and_all_else_works(cli, source, message):
    warnings = cli("run", "--plugin", write("faulty.py", source)).err
    assert "plugin faulty" in warnings
    assert message in warnings


def test_two_plugins_with_one_name_are_never_resolved_silently(cli):
    rival = plugin("def part(t, h): return 1.0", name="cosine")
    error = cli("run", "--plugin", rival, "--scorer", "cosine", status=2).err
    assert "builtin (rteframe)" in error
    assert "plugin.py" in error


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def part(t, h): raise KeyError('oops')", "on pair '1': KeyError: 'oops'"),
        ("def part(t, h): return float('nan')", "NaN (or None) for pair '1'"),
        ("def part(t, h): return None", "NaN (or None)"),
        ("def part(t, h): return '0.5'", "must return numbers"),
        ("class part:\n    def score(self, pairs): return [1.0]", "wrong length"),
        ("class part: pass", "no score() method"),
    ],
)
def test_a_scorers_fault_names_its_plugin_and_stores_nothing(cli, source, message):
    error = cli("run", "--plugin", plugin(source), "--scorer", "mine", status=1).err
    assert "scorer 'mine' of plugin plugin" in error
    assert message in error
    assert not stored_runs()


def test_debug_adds_the_traceback(cli):
    options = ["--plugin", plugin("def part(t, h): return 1 / 0"), "--scorer", "mine"]
    assert "return 1 / 0" in cli("run", *options, "--debug", status=1).err


def test_what_a_plugin_prints_stays_out_of_the_result(cli):
    chatty = plugin("def part(t, h):\n    print('hello')\n    return 1.0")
    assert cli.json("score", "--plugin", chatty, "--scorer", "mine", *PAIR)[0]["scores"] == {"mine": 1.0}


def test_seed_and_language_reach_the_options_of_those_names(cli):
    source = plugin("def part(t, h, *, seed=0, language='x'): return {'seed': seed, 'letters': len(language)}")
    (row,) = cli.json("score", "--plugin", source, "--scorer", "mine", "--seed", 7, "--language", "German", *PAIR)
    assert row["scores"] == {"mine/seed": 7, "mine/letters": 6}


def test_the_signature_follows_the_source_and_what_it_imports_but_not_the_name(cli):
    def identify(*more):
        return cli.json("run", "--plugin", "plugin.py", "--scorer", "mine", *more)["id"]

    write("neighbour_of_plugin.py", "WEIGHT = 1")
    source = "import neighbour_of_plugin\ndef part(t, h): return len(t.raw)"
    plugin(source)
    first = identify()
    assert identify("--name", "other", "--jobs", 2) == first
    assert stored_runs() == [first]
    write("neighbour_of_plugin.py", "WEIGHT = 2")
    second = identify()
    plugin(source + " + 1")
    assert len({first, second, identify()}) == 3


def test_writing_out_a_default_does_not_change_the_signature(cli):
    plain = cli.json("run")
    assert "discount=0.9" in plain["signature"]
    assert cli.json("run", "--scorer", "subvcos:discount=0.9,normaliser=stem")["id"] == plain["id"]


def test_an_untracked_option_appears_nowhere(cli):
    source = """
        def part(t, h, *, key: rteframe.Untracked[str], fail: bool = False):
            if fail:
                raise ValueError(f"the service refused {key}")
            return len(t.raw) + len(key) * 0
        part.cache = True
    """
    options = ["--plugin", plugin(source), "--scorer"]
    seen = [*cli("run", *options, "mine:key=sk-hunter22", "--format", "json")[1:]]
    seen += cli("run", *options, "mine:key=sk-hunter22,fail=true", "--debug", status=1)[1:]
    seen += cli("leaderboard", "--format", "html")[1:]
    for file in filter(Path.is_file, Path(".rteframe").rglob("*")):
        seen.append(str((gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes())))
    assert "refused ***" in seen[3]
    assert not any("hunter22" in text for text in seen)
    cli("run", *options, "mine:key=another")
    assert len(stored_runs()) == 1


def test_functions_and_classifiers_need_no_registration():
    def shared(text, hypothesis):
        return len(set(text.terms) & set(hypothesis.terms))

    forest = RandomForestClassifier(5)
    system = rteframe.System([shared, "subvcos"], forest, normaliser=str.split)
    first, second = rteframe.run(system), rteframe.run(system)
    assert first.name == "shared+subvcos/split/RandomForestClassifier"
    assert (first.id, first.metrics) == (second.id, second.metrics)
    assert not hasattr(forest, "estimators_")


def test_a_value_that_a_passed_in_function_uses_is_part_of_its_signature():
    weights = {"length": 1}

    def weighted(text, hypothesis):
        return weights["length"] * len(text.raw)

    before = rteframe.run(weighted).id
    weights["length"] = -1
    assert rteframe.run(weighted).id != before


def test_a_passed_in_objects_state_is_in_its_signature_and_its_secret_is_not():
    class Service:
        def __init__(self, scale, key: rteframe.Untracked[str]):
            self.scale, self.key = scale, key

        def score(self, pairs):
            return [self.scale * len(text.raw) for text, _ in pairs]

    one, other_key, other_scale = (
        rteframe.run(Service(*each)).id for each in [(1, "key-a"), (1, "key-b"), (2, "key-a")]
    )
    assert one == other_key != other_scale


def test_show_gives_options_types_and_defaults(cli):
    options = {option["name"]: option for option in cli.json("plugins", "show", "retriever/bm25")["options"]}
    assert options["k"] == {"name": "k", "type": "a whole number", "default": "100", "affects_results": True}
    shown = cli("plugins", "show", "bm25")
    assert shown.out.startswith("scorer/bm25")
    assert "also retriever/bm25" in shown.err


@pytest.mark.parametrize(
    ("helper", "statement"),
    [("helpers_a/sim.py", "from helpers_a.sim import WEIGHT"), ("helper_b.py", "import random, helper_b")],
)
def test_the_signature_follows_helpers_in_and_beside_plain_folders(cli, helper, statement):
    write("random/notes.txt", "")
    options, ids = ["--plugin", plugin(f"{statement}\ndef part(t, h): return len(t.raw)"), "--scorer", "mine"], set()
    for weight in (1, 2):
        write(helper, f"WEIGHT = {weight}")
        ids.add(cli.json("run", *options)["id"])
    assert len(ids) == 2


def test_a_secret_that_is_a_default_stays_out_of_messages(cli):
    source = "def part(t, h, *, key: rteframe.Untracked[str] = 'sk-default77'): raise OSError(key)"
    assert "OSError: ***" in cli("run", "--plugin", plugin(source), "--scorer", "mine", status=1).err


def test_passed_in_parts_that_share_a_name_are_told_apart():
    first, second = (lambda t, h: len(t.raw)), (lambda t, h: len(h.raw))
    assert rteframe.score([("ab", "c")], [first, second]).to_json()[0]["scores"] == {"lambda": 2, "lambda-2": 1}
    rteframe.sweep([first, second])
    names = {run.name for run in rteframe.leaderboard()}
    assert [name[:9] for name in names] == ["lambda (#", "lambda (#"]


def test_a_dataframes_columns_keep_their_names():
    class Framed:
        def score(self, pairs):
            return pd.DataFrame({"a": [1.0], "b": [2.0]})

    assert rteframe.score([("t", "h")], Framed).columns == ("Framed/a", "Framed/b")


@pytest.mark.parametrize("scorer", [lambda t, h: len(t.split()), lambda t, h: h in t, lambda t, h: len(t)])
def test_a_scorer_written_for_strings_is_told_where_the_string_is(scorer):
    with pytest.raises(rteframe.PluginError, match=r"string is `\.raw`"):
        rteframe.run(scorer)


@pytest.mark.parametrize("command", [["run", "--scorer", "mine.py"], ["plugins", "check", "mine.py"]])
def test_a_file_given_for_a_name_points_to_the_option_for_files(cli, command):
    assert "--plugin mine.py" in cli(*command, status=2).err


def test_a_file_with_only_a_function_is_shown_the_hook_to_add(cli):
    write("mine.py", "def mine(text, hypothesis):\n    return 1\n")
    hook = cli("run", "--plugin", "mine.py", "--scorer", "mine", status=2).err.splitlines()[1:4]
    write(
        "hooked.py", Path("mine.py").read_text() + "import rteframe\n" + dedent("\n".join(hook)).replace("NAME", "mine")
    )
    assert cli.json("run", "--plugin", "hooked.py", "--scorer", "mine")["name"] == "mine"
