"""The presets whose scorers learn words."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rteframe
from rteframe import Data, InputError, Pair, System
from tests.builtin.scorers.learned.made import THINGS, answers, contracts, swapped


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_preset_cross_validates_in_another_language(preset, classes):
    train = [Pair(pair.text, pair.hypothesis.split()[1], pair.label) for pair in swapped(60, 1)]
    run = rteframe.run(System(preset=preset), Data(train=train, cv=2, classes=classes, language="swahili"))
    assert len({row["confidence"] for row in run.predictions()}) > 2


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
def test_one_class_is_refused(preset):
    with pytest.raises(InputError, match="only positive pairs"):
        rteframe.fit(System(preset=preset), Data(train=swapped(30, 1)[::3]))


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
def test_a_saved_system_holds_no_short_sentence_and_decides_as_it_did_from_threads(preset):
    train = [Pair(f"wolves {THINGS[n % 10]}", f"zebras {THINGS[n % 3]}", n % 10 < 4) for n in range(90)]
    run = rteframe.run(System(preset=preset), Data(train=train, test=train[:30]), save_fitted="saved")
    (arrays,) = Path("saved").glob("*.npz")
    assert {array.dtype.kind for array in np.load(arrays).values()} <= set("iuf")
    written = Path("saved/system.json").read_text()
    assert not re.search(r"(wolv|zebra)\w*[^\w,]+(ferr|baker|museum)", written)
    loaded = rteframe.load("saved")
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda pair: loaded.check(*pair[:2]), train[:30]))
    assert [(verdict.predicted, verdict.confidence) for verdict in verdicts] == answers(run.predictions())


def test_workers_change_nothing():
    def decided(jobs):
        system, data = System("word-pairs", preset="learned-search"), Data(train=contracts(8, 1), cv=2)
        return answers(rteframe.run(system, data, workspace=rteframe.Workspace(jobs=jobs)).predictions())

    assert decided(2) == decided(1)
