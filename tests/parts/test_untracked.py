"""An untracked value is hidden wherever it is declared so, and nothing else is."""

import sys
from pathlib import Path

import pytest

from tests.support import plugin, write

DECIDER = """
    class part:
        def __init__(self, timeout: rteframe.Untracked[str] = "", key: rteframe.Untracked[str] = ""):
            self.timeout, self.key = timeout, key
        def fit(self, features, labels, pairs):
            rteframe.warn(f"only half of 1000 pairs were sent with {self.key}")
        def decide(self, features, pairs):
            return features[:, 0], features[:, 0] > 0.5
        def summary(self):
            return {"cut": "half of the range", "at": 0.51000, "of": 21000, "timeout": self.timeout, "by": [self.key]}
"""
HOOK = "\nimport rteframe\n@rteframe.hookimpl\ndef rteframe_scorers():\n    return {'mine': part}\n"
FUNCTION = "def part(t, h, *, key: Key, words: Path, times: Times):\n    return len(words.read_text()) * times"
CLASS = """
import dataclasses
@dataclasses.dataclass
class part:
    key: Key
    words: Path
    times: Times
    def score(self, pairs): return [len(self.words.read_text()) * self.times] * len(pairs)
"""
CHECKED_ONLY = """
import typing
if typing.TYPE_CHECKING:
    import no_such_library
    from pathlib import Path
    from rteframe import Untracked as Hidden
    Key = Hidden[str]
    Times = int
"""
ALIASES = "from pathlib import Path\nfrom rteframe import Untracked\n"


def since(*version):
    return pytest.mark.skipif(sys.version_info < version, reason="the syntax is newer than this Python")


def stored_text():
    return "".join(path.read_text() for path in Path(".rteframe").glob("runs/*/run.json"))


@pytest.mark.parametrize("timeout", ["half", "1000"])
@pytest.mark.parametrize("key", ["sk-hunter22", "swordfish"])
def test_hiding_a_value_alters_no_other_word(cli, timeout, key):
    options = ["--plugin", plugin(DECIDER, "decider"), "--decider", f"mine:timeout={timeout},key={key}"]
    assert "only half of 1000 pairs were sent with ***" in cli("run", *options).err
    summary = {"cut": "half of the range", "at": 0.51, "of": 21000, "timeout": "***", "by": ["***"]}
    assert cli.json("run", *options)["decider"] == summary
    assert key not in stored_text()


@pytest.mark.parametrize("part", [FUNCTION, CLASS], ids=["function", "class"])
@pytest.mark.parametrize(
    "head",
    [
        pytest.param("from __future__ import annotations\n" + CHECKED_ONLY, id="TYPE_CHECKING"),
        pytest.param(CHECKED_ONLY, id="lazy annotations", marks=since(3, 14)),
        pytest.param(ALIASES + "type Key = Untracked[str]\ntype Times = int\n", id="type", marks=since(3, 12)),
        pytest.param(
            ALIASES + "type Maybe[T] = T | None\ntype Key = Maybe[Untracked[str]]\ntype Times = Maybe[int]\n",
            id="generic type",
            marks=since(3, 12),
        ),
    ],
)
def test_an_options_type_is_understood_however_it_is_written(cli, head, part):
    write("words.txt", "abc")
    options = [
        "--plugin",
        write("p.py", head + part + HOOK),
        "--scorer",
        "mine:key=sk-hunter22,words=words.txt,times=2",
    ]
    assert cli.json("score", *options, "--text=a", "--hypothesis=b")[0]["scores"] == {"mine:words=words.txt,times=2": 6}
    cli("run", *options)
    assert "hunter22" not in stored_text()
