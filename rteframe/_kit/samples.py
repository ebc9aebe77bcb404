"""The inputs that the checks use."""

from collections.abc import Iterable, Sequence
from typing import Any

from rteframe._api.workspace import context_of
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.layout import Task
from rteframe._data.options import Data
from rteframe._data.pairs import Pairs
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._parts.factory import DEFAULT_LANGUAGE, DEFAULT_NORMALISER

ORDINARY = [
    ("The ferry to Oslo carried 300 people on Monday.", "The ferry carried people.", True),
    ("Heavy rain closed the old bridge, and the old road too.", "Snow closed 4 schools in Bergen.", False),
    ("A baker in Lyon won first prize for her bread.", "A baker won a prize.", True),
    ("Prices did not rise in March.", "Prices rose sharply in April, the bank said.", False),
    ("Wolves have returned to the forest after 50 years.", "Wolves live in the forest.", True),
    ("The museum bought two paintings.", "The museum sold a statue to Spain.", False),
    ("The doctor says that the ice is melting.", "The ice is thawing.", True),
    ("The ferry to Oslo carried 300 people on Monday.", "The ferry sank near Oslo.", False),
    ("Engineers repaired the bridge in six weeks, at a cost of 2 million euros.", "The bridge was repaired.", True),
    ("Cats sleep.", "Dogs bark at night.", False),
]
OTHER = [
    ("Miners found copper under the hill.", "Copper was found.", True),
    ("The choir sang in the rain.", "The ferry carried a choir of 40.", False),
    ("A storm closed the harbour and the bridge.", "The harbour was closed.", True),
    ("Bees make honey.", "The bank closed in March.", False),
]
EMPTY = [("", "The ferry sank."), ("The ferry sank.", ""), ("", ""), ("?!", "..."), (" ", "ferry"), ("Ferry", "Ferry")]
NON_LATIN = [
    ("猫がソファの上で寝ている。", "猫が寝ている。"),
    ("Паром прибыл в Осло в понедельник.", "Паром прибыл."),
    ("وصلت العبارة يوم الاثنين", "The ferry arrived."),
    ("Le café a fermé 🙂", "Το καφέ έκλεισε."),
]
UNRELATED = "Quartz crystals vibrate steadily inside wristwatches."


def selection_of(rows: Iterable[Sequence[Any]], task: Task = "pairs") -> Selection:
    return Selection.of(side_of(Dataset.from_pairs((Pair(*row) for row in rows), task)))


def make_pairs(
    pairs: Iterable[tuple[str, str] | Pair], normaliser: Any = DEFAULT_NORMALISER, language: str = DEFAULT_LANGUAGE
) -> Pairs:
    """`Pairs` of these texts and hypotheses, to hand to your own part in a test. A `Pair` can have a question."""
    factory = context_of(None).factory(data=Data(language=language))
    return selection_of(pairs).pairs(factory.view(normaliser))
