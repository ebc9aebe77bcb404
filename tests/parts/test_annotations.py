import sys
from pathlib import Path

import pytest

import rteframe
from tests.support import write

HOOK = "\nimport rteframe\n@rteframe.hookimpl\ndef rteframe_scorers():\n    return {'mine': part}\n"
FUNCTION = "def part(t, h, *, key: {key}, words: Path, times: {times}):\n    return len(words.read_text()) * times"
CLASS = """
import dataclasses
@dataclasses.dataclass
class part:
    key: {key}
    words: Path
    times: {times}
    def score(self, pairs): return [len(self.words.read_text()) * self.times] * len(pairs)
"""
CHECKED_ONLY = """
import typing
if typing.TYPE_CHECKING:
    import no_such_library
    from pathlib import Path
    from rteframe import Untracked
"""
UNKNOWN = """from __future__ import annotations
import typing
if typing.TYPE_CHECKING:
    from rteframe import Untracked
    from no_such_library import Client
    Key = Untracked[str]
    Times = int
"""
ALIASES = "from pathlib import Path\nfrom rteframe import Untracked\n"


def since(*version):
    return pytest.mark.skipif(sys.version_info < version, reason="the syntax is newer than this Python")


def stored_text():
    return "".join(path.read_text() for path in Path(".rteframe").glob("runs/*/run.json"))


@pytest.mark.parametrize("part", [FUNCTION, CLASS], ids=["function", "class"])
@pytest.mark.parametrize(
    ("head", "key", "times"),
    [
        pytest.param(
            "from __future__ import annotations\n" + CHECKED_ONLY, "Untracked[str]", "int", id="TYPE_CHECKING"
        ),
        pytest.param(CHECKED_ONLY, "Untracked[str]", "int", id="lazy annotations", marks=since(3, 14)),
        pytest.param(
            ALIASES + "type Key = Untracked[str]\ntype Times = int\n", "Key", "Times", id="type", marks=since(3, 12)
        ),
        pytest.param(
            ALIASES + "type Maybe[T] = T | None\n" + "type Key = Maybe[Untracked[str]]\ntype Times = Maybe[int]\n",
            "Key",
            "Times",
            id="generic type",
            marks=since(3, 12),
        ),
    ],
)
def test_an_options_type_is_understood_however_it_is_written(cli, head, key, times, part):
    write("words.txt", "abc")
    part = part.format(key=key, times=times)
    options = [
        "--plugin",
        write("p.py", head + part + HOOK),
        "--scorer",
        "mine:key=sk-hunter22,words=words.txt,times=2",
    ]
    assert cli.json("score", *options, "--text=a", "--hypothesis=b")[0]["scores"] == {"mine:words=words.txt,times=2": 6}
    cli("run", *options)
    assert "hunter22" not in stored_text()


@pytest.mark.parametrize(
    ("option", "spec"),
    [
        ("times: Times = 1", "mine:times=2"),
        ("times: Times | None = None", "mine:times=2"),
        ("key: Key", "mine:key=sk-hunter22"),
        ("key: Key = 'sk-hunter22'", "mine"),
        ("key: 'a secret' = 'sk-hunter22'", "mine"),
    ],
)
def test_a_value_of_an_unknown_type_is_refused_and_never_shown(cli, option, spec):
    file = write("p.py", f"{UNKNOWN}def part(t, h, *, {option}): return 1{HOOK}")
    error = cli("run", "--plugin", file, "--scorer", spec, status=2).err
    assert "outside `if TYPE_CHECKING:`" in error
    assert "hunter22" not in error + cli("plugins", "show", "mine", "--plugin", file).out
    assert not stored_text()


@pytest.mark.parametrize("option", ["client: Client | None = None", "client: Untracked[Client | str] = 'sk-hunter22'"])
def test_an_unknown_type_does_no_harm_where_nothing_is_converted_or_stored(cli, option):
    file = write("p.py", f"{UNKNOWN}def part(t, h, *, {option}): return len(t.raw){HOOK}")
    cli("run", "--plugin", file, "--scorer", "mine")
    assert "mine" in stored_text()
    assert "hunter22" not in stored_text()


def test_an_object_that_was_passed_in_never_has_a_value_of_an_unknown_type_stored():
    class Service:
        def __init__(self, login: "Login"):  # noqa: F821
            self.login = login

        def score(self, pairs):
            return [len(text.raw) for text, _ in pairs]

    rteframe.run(Service("swordfish"))
    Service.version = "1"
    with pytest.raises(rteframe.InputError, match="option login="):
        rteframe.run(Service("swordfish"))
    assert "Service" in stored_text()
    assert "swordfish" not in stored_text()
