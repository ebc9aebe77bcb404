"""Saves to one folder that overlap each other, or a load."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from rteframe._store.saved import read_saved, write_saved
from tests.support import write

FOLDER = Path("saved")


def save(number):
    write_saved(FOLDER, {"number": number}, {"values": np.full(3, number)})


def load():
    system, arrays = read_saved(FOLDER)
    assert arrays["values"].tolist() == [system["number"]] * 3
    return system["number"]


def interrupt(monkeypatch, method, call, action):
    """Do something else just after a method of `Path` has returned for the `call`th time."""
    original, calls = getattr(Path, method), []

    def interrupted(*arguments, **options):
        result = original(*arguments, **options)
        calls.append(result)
        if len(calls) == call:
            action()
        return result

    monkeypatch.setattr(Path, method, interrupted)


@pytest.mark.parametrize("other", [0, 1, 2])
@pytest.mark.parametrize(
    ("method", "call"), [("write_bytes", 1), ("write_bytes", 2), ("replace", 1), ("read_bytes", 1)]
)
def test_a_save_in_the_middle_of_another_leaves_one_whole_system(monkeypatch, method, call, other):
    save(0)
    interrupt(monkeypatch, method, call, lambda: save(other))
    save(1)
    assert load() in (1, other)
    assert len(list(FOLDER.iterdir())) == 2


def test_a_load_that_a_save_overtakes_gives_the_new_system(monkeypatch):
    save(0)
    interrupt(monkeypatch, "read_bytes", 1, lambda: save(1))
    assert load() == 1


def test_many_saves_and_loads_at_once_all_work():
    def work(number):
        save(number % 3)
        return load()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(200))) <= {0, 1, 2}
    assert len(list(FOLDER.iterdir())) == 2


def test_what_a_killed_save_left_long_ago_is_removed():
    for name in (".arrays-0123456789abcdef.json", "arrays-0123456789abcdef.npz"):
        os.utime(write(FOLDER / name, "half"), (0, 0))
    save(1)
    assert (load(), len(list(FOLDER.iterdir()))) == (1, 2)
