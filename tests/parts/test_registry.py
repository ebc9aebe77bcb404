import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support import plugin, write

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


def test_a_name_that_two_kinds_share_must_be_given_with_its_kind(cli):
    options = ["--plugin", plugin("def part(gold, predicted): return 1", "metric", "threshold")]
    assert "Say decider/threshold or metric/threshold" in cli("plugins", "show", "threshold", *options, status=2).err
    assert cli.json("plugins", "show", "metric/threshold", *options)["kind"] == "metric"
