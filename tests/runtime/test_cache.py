import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import DEMO, plugin, start, write

COSTLY = """
    import os
    def part(t, h, *, scale: float = 1, timeout: rteframe.Untracked[int] = 5):
        log = Path("calls")
        if log.exists() and len(log.read_text().splitlines()) == 130 and Path("trouble").exists():
            if Path("trouble").read_text() == "kill":
                os.kill(os.getpid(), 9)
            raise ConnectionError("the service is down")
        with log.open("a") as calls:
            print(repr((t.raw, h.raw)), file=calls)
        return scale * len(set(t.terms) & set(h.terms))
    part.cache = True
"""
RUN = ["run", "--plugin", "plugin.py", "--scorer"]


def calls():
    return Path("calls").read_text().splitlines()


def test_a_second_run_is_served_from_the_cache(cli):
    plugin(COSTLY)
    first = cli.json(*RUN, "mine")
    assert cli.json(*RUN, "mine:timeout=9")["metrics"] == first["metrics"]
    assert "100 scores from the cache" in cli(*RUN, "mine", "--decider", "logistic").out
    assert len(calls()) == cli.json("cache")["scores"] == 200


@pytest.mark.parametrize("change", ["option", "normaliser", "source", "bypass", "clear"])
def test_nothing_stale_is_served(cli, change):
    plugin(COSTLY)
    cli(*RUN, "mine")
    if change == "source":
        plugin(COSTLY.replace("return scale", "return 2 * scale"))
    if change == "clear":
        assert cli.json("cache", "clear") == {"scores": 0}
    more = {"normaliser": ["--normaliser", "lower"], "bypass": ["--no-cache"]}.get(change, [])
    cli(*RUN, "mine:scale=2" if change == "option" else "mine", *more)
    assert len(calls()) == 400


def test_the_training_data_is_in_the_key_of_a_scorer_that_learns(cli):
    source = """
        class part:
            cache = True
            def fit(self, pairs): self.size = len(pairs.corpus)
            def score(self, pairs): return [self.size] * len(pairs)
    """
    options = ["score", "--plugin", plugin(source), "--scorer", "mine", "--text", "a", "--hypothesis", "b", "--train"]
    sizes = [cli.json(*options, DEMO / name)[0]["scores"]["mine"] for name in ("demo_train.xml", "search_train")]
    assert sizes[0] > sizes[1] == 36


@pytest.mark.parametrize("trouble", ["kill", "fail"])
def test_an_interrupted_run_resumes_without_scoring_anything_twice(cli, trouble):
    plugin(COSTLY)
    write("trouble", trouble)
    process = start(*RUN, "mine")
    process.communicate()
    assert (process.returncode, len(calls())) == (-9 if trouble == "kill" else 1, 130)
    Path("trouble").unlink()
    resumed = cli.json(*RUN, "mine")
    assert len(calls()) == len(set(calls())) == 200
    assert resumed["metrics"] == cli.json(*RUN, "mine", "--no-cache")["metrics"]


@pytest.mark.parametrize("damage", ["garbage", "truncated", "altered"])
def test_a_damaged_cache_is_rebuilt_with_a_warning(cli, damage):
    plugin(COSTLY)
    first, path = cli.json(*RUN, "mine"), Path(".rteframe/scores.sqlite")
    if damage == "altered":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE scores SET row = ?", (b'{"": 9.0}',))
    else:
        path.write_bytes(b"junk" * 999 if damage == "garbage" else path.read_bytes()[:6000])
    assert "damaged" in cli(*RUN, "mine").err
    assert cli.json(*RUN, "mine")["metrics"] == first["metrics"]
    assert len(calls()) == 400


def test_the_cache_uses_a_journal_that_is_safe_on_a_network_disk(cli):
    plugin(COSTLY)
    Path(".rteframe").mkdir()
    with closing(sqlite3.connect(".rteframe/scores.sqlite")) as database:
        database.execute("PRAGMA journal_mode = WAL")
    cli(*RUN, "mine", "--limit", 4)
    with closing(sqlite3.connect(".rteframe/scores.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
