import pickle

import pytest

import rteframe
from rteframe import Data, Dataset, InputError, Pair, System

CLASSES = ["entailment", "neutral", "contradiction"] * 4
PAIRS = [
    Pair([f"Part {n}.", "More."], f"Claim {n}.", name, f"p{n}", f"group {n % 2}", {"model": f"m{n}"})
    for n, name in enumerate(CLASSES)
]
COPIES = {
    "from_pairs": Dataset.from_pairs,
    "from a list": lambda dataset: Dataset.from_pairs(list(dataset)),
    "list": list,
    "generator": lambda dataset: (pair for pair in dataset if pair.text),
    "edited": lambda dataset: [pair._replace(line=1) for pair in dataset],
    "pickled": lambda dataset: pickle.loads(pickle.dumps(list(dataset))),
}


def documents(text, hypothesis):
    return len(text.documents)


def three_way_run(train, test):
    return rteframe.run(System(documents, "logistic"), Data(train=train, test=test, classes=3), save=False)


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_datasets_pairs_keep_their_classes_and_all_else(copy):
    dataset = Dataset.from_pairs(PAIRS)
    copied = three_way_run(copy(dataset), copy(dataset))
    assert [row["gold_class"] for row in copied.predictions()] == CLASSES
    assert copied.id == three_way_run(dataset, dataset).id
    assert list(rteframe.read(copy(dataset))) == list(dataset)
    assert rteframe.score(copy(dataset), documents).values.ravel().tolist() == [2] * len(PAIRS)


def test_the_label_of_an_iterated_pair_is_still_true_or_false():
    pairs = list(Dataset.from_pairs(PAIRS))
    assert [pair.label for pair in pairs[:3]] == [True, False, False]
    assert repr(pairs[2]) == repr(Pair(*pairs[2]))


def test_a_pair_that_is_labelled_anew_does_not_keep_its_class():
    relabelled = [pair._replace(label=pair.label) for pair in Dataset.from_pairs(PAIRS)]
    with pytest.raises(InputError, match="has two classes"):
        three_way_run(relabelled, relabelled)


def test_a_search_dataset_stays_one_unless_another_task_is_named():
    dataset = rteframe.read("demo-search")
    assert Dataset.from_pairs(dataset).task == "search"
    assert list(Dataset.from_pairs(dataset)) == list(dataset)
    assert Dataset.from_pairs(dataset, "pairs").task == "pairs"
