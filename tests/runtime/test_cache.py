import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import rteframe
from rteframe._runtime.cache import CachedRow, ScoreCache, cache_key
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
PATH = Path(".rteframe/scores.sqlite")
PAGE = 4096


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


@pytest.mark.parametrize("change", ["checksum = checksum + 1", "row = CAST(x'ff' AS TEXT)", "row = NULL"])
def test_one_bad_row_costs_one_score(cli, change):
    plugin(COSTLY)
    first = cli.json(*RUN, "mine")
    with closing(sqlite3.connect(".rteframe/scores.sqlite")) as database, database:
        database.execute(f"UPDATE scores SET {change} WHERE key = (SELECT min(key) FROM scores)")
    assert "1 damaged score" in cli(*RUN, "mine").err
    assert cli.json(*RUN, "mine")["metrics"] == first["metrics"]
    assert len(calls()) == 201


def filled(size=1000, columns=1):
    rows = {
        cache_key("scorer", str(number), ""): CachedRow({f"column {c}": number / 7 for c in range(columns)}, {})
        for number in range(size)
    }
    with closing(ScoreCache(PATH)) as cache:
        cache.put(rows)
    return rows


def read(rows):
    with closing(ScoreCache(PATH)) as cache:
        return cache.get(list(rows))


def overwrite(start, size):
    content = PATH.read_bytes()
    PATH.write_bytes(content[:start] + b"\xff" * size + content[start + size :])


DAMAGE = {
    "header": lambda: overwrite(0, 100),
    "schema": lambda: overwrite(PAGE - 60, 20),
    "root": lambda: overwrite(PAGE, PAGE),
    "leaf": lambda: overwrite(5 * PAGE, PAGE),
    "start of a leaf": lambda: overwrite(5 * PAGE, 8),
    "truncated": lambda: PATH.write_bytes(PATH.read_bytes()[: -3 * PAGE // 2]),
    "garbage": lambda: PATH.write_bytes(b"junk" * 999),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_loses_only_the_rows_whose_bytes_are_gone(caplog, damage):
    rows = filled()
    DAMAGE[damage]()
    damaged = PATH.read_bytes()
    whole = {key: row for key, row in rows.items() if key + json.dumps(row).encode() in damaged}
    assert len(whole) > 850 or damage == "garbage"
    assert read(rows) == read(rows) == whole
    assert caplog.text.count("was damaged") == 1
    assert Path(f"{PATH}.damaged").read_bytes() == damaged
    ScoreCache(PATH).clear()
    assert not list(PATH.parent.iterdir())


def test_rows_that_are_longer_than_a_page_are_salvaged_too():
    rows = filled(40, columns=300)
    PATH.write_bytes(PATH.read_bytes()[:-PAGE])
    found = read(rows)
    assert len(found) >= 35
    assert found.items() <= rows.items()


def test_a_salvage_that_fails_leaves_the_damaged_file(monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    rows = filled()
    DAMAGE["header"]()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full_disk)
        with pytest.raises(rteframe.ResourceError, match="No space"):
            read(rows)
    assert read(rows) == rows


def test_a_job_goes_on_with_the_file_that_another_job_has_salvaged():
    rows, late = filled(), {b"k" * 20: CachedRow({"": 1.0}, {})}
    with closing(ScoreCache(PATH)) as cache:
        cache.count()
        DAMAGE["header"]()
        read(rows)
        cache.put(late)
    assert read(rows | late) == rows | late


@pytest.mark.parametrize("trouble", ["locked", "full", "readonly"])
def test_a_cache_that_cannot_be_written_loses_nothing(monkeypatch, trouble):
    rows, connect = filled(), sqlite3.connect
    pragma = {"locked": "busy_timeout = 0", "full": "max_page_count = 1", "readonly": "query_only = ON"}[trouble]

    def troubled(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    before = PATH.read_bytes()
    with monkeypatch.context() as patch, closing(connect(PATH)) as other:
        other.execute("BEGIN EXCLUSIVE" if trouble == "locked" else "SELECT 1")
        patch.setattr(sqlite3, "connect", troubled)
        with pytest.raises(rteframe.ResourceError, match=trouble):
            filled(2000)
    assert PATH.read_bytes() == before
    assert read(rows) == rows


def test_the_cache_uses_a_journal_that_is_safe_on_a_network_disk(cli):
    plugin(COSTLY)
    Path(".rteframe").mkdir()
    with closing(sqlite3.connect(".rteframe/scores.sqlite")) as database:
        database.execute("PRAGMA journal_mode = WAL")
    cli(*RUN, "mine", "--limit", 4)
    with closing(sqlite3.connect(".rteframe/scores.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
