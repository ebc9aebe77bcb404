"""An untracked value is hidden wherever it is declared so, and nothing else is."""

import gzip
from pathlib import Path

import pytest

from tests.support import plugin, stored_runs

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


def test_a_secret_that_is_a_default_stays_out_of_messages(cli):
    source = "def part(t, h, *, key: rteframe.Untracked[str] = 'sk-default77'): raise OSError(key)"
    assert "OSError: ***" in cli("run", "--plugin", plugin(source), "--scorer", "mine", status=1).err
