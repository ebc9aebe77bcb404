import shlex
from pathlib import Path

import pytest

from tests.support import write


@pytest.mark.parametrize("kind", ["scorer", "normaliser", "expander", "decider", "reader", "retriever"])
def test_a_new_plugin_passes_its_checks_and_runs(cli, kind):
    _, *commands = cli.json("plugins", "new", "my-idea", "--kind", kind)["next"]
    check, run = (
        cli.json(*shlex.split(command)[1:], "--plugin", "my-idea/rteframe_my_idea.py") for command in commands
    )
    assert check["passed"]
    assert run["metrics"]["accuracy"] > 0.5


@pytest.mark.parametrize(("name", "message"), [("../up", "cannot name"), ("cosine", "is taken"), ("full", "exists")])
def test_a_name_that_would_do_harm_is_refused(cli, name, message):
    write("full/notes.txt", "mine")
    assert message in cli("plugins", "new", name, status=2).err
    assert [path.name for path in Path().rglob("*")] == ["full", "notes.txt"]
