from pathlib import Path

import pytest

from rteframe import Data
from rteframe._api.workspace import context_of
from rteframe._data.training import load_training, training_recipe
from tests.support import write

ROWS = [(f"text {n}", f"claim {n}", n % 2 == 0) for n in range(20)]


@pytest.fixture
def factory():
    return context_of(None).factory()


def recipe_of(data, factory):
    return training_recipe(data, factory, load_training(data, factory))


def test_a_recipe_gives_the_same_training_side_and_leaves_out_the_test_side(factory):
    write("a.csv", "text,hypothesis,label,kind\n" + "".join(f"t{n},h{n},{'ab'[n % 2]},{n // 2}\n" for n in range(20)))
    data = Data(train="a.csv", train_reader="table:positive=a", train_limit=8, unit="Kind", test=ROWS, cv=2)
    recipe = recipe_of(data, factory)
    assert recipe["train"] == str(Path("a.csv").absolute())
    assert not {"test", "cv"} & recipe.keys()
    assert load_training(Data(**recipe), factory).identity == load_training(data, factory).identity


def test_the_recipe_of_a_named_dataset_has_no_reader_of_the_users(factory):
    recipe = recipe_of(Data("demo", test=ROWS, reader="table", language="german"), factory)
    assert recipe == {"name": "demo", "language": "german", "classes": 2}


def test_data_in_memory_has_no_recipe(factory):
    assert recipe_of(Data(train=ROWS), factory) is None
