"""The RTE-3 paper's system as a plain loop over pairs and GridSearchCV: `TRAIN TEST`.

It uses rteframe's tokeniser and tagger, once for each distinct sentence.
"""

import functools
import json
import sys
from typing import Any

import numpy as np

from benchmarks.peers.data import Row, read
from benchmarks.peers.plain_measures import partial, ten
from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID
from rteframe_builtin.normalisers import tagged, words
from rteframe_builtin.presets import TABLE_1
from rteframe_builtin.scorers.surface import NEGATIONS

_KINDS = (
    words.Porter,
    tagged.PartsOfSpeech,
    tagged.Chunks,
    tagged.Nouns,
    tagged.NounStems,
    tagged.Verbs,
    tagged.VerbStems,
)
_NORMALISERS = [words.words, *(kind().normalise for kind in _KINDS)]


@functools.cache
def views(sentence: str) -> list[list[str]]:
    return [normalise(sentence) for normalise in _NORMALISERS]


def feature_rows(row: Row) -> list[list[float]]:
    """A pair's 128 features, by row of the paper's Table 1."""
    both = list(zip(views(row.text), views(row.hypothesis), strict=True))
    whole, best = [ten(*pair) for pair in both], [partial(*pair) for pair in both[:4]]
    negation = [float(any(word.lower() in NEGATIONS for word in side)) for side in both[0]]
    ratio = [min(map(len, both[0])) / max(map(len, both[0]))]
    means, measures = [each[10:] for each in best], [each[:10] for each in best]
    return [*whole[:4], *means, *measures, negation, ratio, *whole[4:], [float(row.length == "long")]]


def tuned(values: Any, labels: Any) -> Any:
    from sklearn.model_selection import GridSearchCV, StratifiedKFold
    from sklearn.svm import SVC

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return GridSearchCV(SVC(), {"C": C_GRID, "gamma": GAMMA_GRID}, cv=folds).fit(values, labels)


def subtask_values(features: list[list[list[float]]], task: str) -> Any:
    return np.array([[value for number in TABLE_1[task] for value in pair[number - 1]] for pair in features])


def main(train_path: str, test_path: str) -> None:
    from sklearn.preprocessing import MinMaxScaler

    sides = read(train_path), read(test_path)
    features, right = [list(map(feature_rows, side)) for side in sides], 0
    for task in TABLE_1:
        train, test = (subtask_values(each, task) for each in features)
        own = [np.array([row.task == task for row in side]) for side in sides]
        labels = [np.array([row.label for row in side])[mask] for side, mask in zip(sides, own, strict=True)]
        scaler = MinMaxScaler((-1, 1)).fit(train)
        model = tuned(scaler.transform(train[own[0]]), labels[0])
        right += (model.predict(scaler.transform(test[own[1]])) == labels[1]).sum()
    print(json.dumps({"result": right / len(sides[1])}))


if __name__ == "__main__":
    main(*sys.argv[1:])
