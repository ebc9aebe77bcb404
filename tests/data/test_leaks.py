"""No text is on both sides of a fold unnoticed."""

import random
import unicodedata

import pytest

import rteframe
from rteframe import Data, Pair

SPELLINGS = {
    "case": str.upper,
    "spacing": lambda text: f" {text.replace(' ', '  ')}\n",
    "unicode form": lambda text: unicodedata.normalize("NFD", text).replace(" ", "\u00a0"),
}


class Memoriser:
    def fit(self, pairs, labels):
        self.seen = dict(zip(map(self.key, pairs.texts.raw), labels, strict=True))

    def score(self, pairs):
        return [float(self.seen.get(self.key(text), 0.5)) for text in pairs.texts.raw]

    def key(self, text):
        return "".join(unicodedata.normalize("NFC", text).lower().split())


def twins(respell, groups=(None, None)):
    """Each text twice, with one random label."""
    chance, pairs = random.Random(0), []
    for number in range(150):
        text, label = f"café number {number}", chance.random() < 0.5
        pairs += [
            Pair(each, "h", label, group=group) for each, group in zip((text, respell(text)), groups, strict=True)
        ]
    return pairs


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_texts_that_differ_only_in_spelling_stay_in_one_fold(respell):
    run = rteframe.run(rteframe.System(Memoriser, "threshold:value=0.75"), Data(train=twins(respell), cv=5))
    assert run.metrics["recall"] == 0


def test_only_folds_that_changed_get_another_table():
    # The tables that release 0.1.0 gave these two.
    released = {"same": "336fa6ebd609", "twins": "a186399a986d"}
    assert rteframe.run("dice", Data(train=twins(str), cv=5)).table == released["same"]
    assert rteframe.run("dice", Data(train=twins(str.upper), cv=5)).table != released["twins"]


def test_leaving_a_group_out_warns_of_the_texts_that_groups_share(caplog):
    rteframe.run("dice", Data(train=twins(lambda text: f"another {text}", "ab"), cv="group"))
    assert "share" not in caplog.text
    rteframe.run("dice", Data(train=twins(str.upper, "ab"), cv="group"))
    assert "share 150 texts" in caplog.text


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_sides_overlap_however_their_texts_are_spelt(caplog, respell):
    pairs = twins(respell)
    rteframe.run("dice", Data(train=pairs[::2], test=pairs[1::2]))
    assert "share 150 pairs" in caplog.text
