import json

import pytest

import rteframe
from rteframe import Data, System
from rteframe._reports.runs.run import result_of
from rteframe._store.record import Record


def record_of(*arguments, **options):
    return result_of(rteframe.run(*arguments, save=False, **options)).record


def test_a_record_comes_back_from_its_stored_form():
    record = record_of("cosine", Data("demo", cv=3, limit=30), seed=2)
    back = Record.from_stored(json.loads(json.dumps(record.to_stored())))
    assert (back.cv, back.seed, back.limit, back.imported) == (3, 2, 30, False)
    assert (back.train, back.test, back.group_sizes, back.recipe) == (
        record.train,
        record.test,
        record.group_sizes,
        record.recipe,
    )


def test_users_see_no_path_and_no_recipe():
    described = record_of().to_json()
    assert {"inputs", "recipe", "settings", "system_key", "own_code"}.isdisjoint(described)
    assert described["test"].keys() == {"name", "pairs", "positive", "unlabelled", "hash"}


def test_a_systems_seeds_have_one_key():
    data = Data("demo", limit=40)
    assert len({record_of(System("word-pairs", "svm"), data, seed=seed).system_key for seed in (1, 2)}) == 1


@pytest.mark.parametrize(
    "other",
    [
        System("dice", "logistic"),
        System("cosine", "logistic:c=3"),
        System("cosine", "logistic", normaliser="lower"),
        System("cosine", "logistic", retriever="bm25"),
    ],
)
def test_another_part_or_option_gives_another_key(other):
    assert record_of(other).system_key != record_of(System("cosine", "logistic")).system_key
