"""Parts that beyond-lexical.toml tries on RTE-3."""

import functools
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from rapidfuzz.distance import JaroWinkler
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rteframe
from rteframe import Features, Pairs, Sentence
from rteframe_builtin.wordnet import lexicon

_LIKE_SPELLING = 0.9
_RELATED = 0.8
_NEAR = 3
# What a step of one word through the text costs, where a word that is found earns 1.
_STEP = 0.02
# An alignment so far: its worth, its links, and the last place in the text that it used.
_Path = tuple[float, dict[int, int], int | None]


@functools.cache
def _likeness(found: str, wanted: str) -> float:
    if found == wanted:
        return 1.0
    related = any(wanted in lexicon.related(found, relation) for relation in ("synonyms", "derived", "hypernyms"))
    return _RELATED * (related or JaroWinkler.similarity(found, wanted) >= _LIKE_SPELLING)


def _align(text: tuple[str, ...], hypothesis: tuple[str, ...]) -> dict[int, int]:
    """For each word of the hypothesis that has a like one, the text's word that keeps them all closest together."""
    paths: list[_Path] = [(0.0, {}, None)]
    for at, wanted in enumerate(hypothesis):
        extended: list[_Path] = []
        for place, found in enumerate(text):
            if likeness := _likeness(found, wanted):
                worth = [total - (0 if last is None else _STEP * abs(place - last - 1)) for total, _, last in paths]
                best = int(np.argmax(worth))
                extended.append((worth[best] + likeness, {**paths[best][1], at: place}, place))
        paths = extended or paths
    return max(paths, key=lambda path: path[0])[1]


def alignment(text: Sentence, hypothesis: Sentence) -> dict[str, float]:
    """How much of the hypothesis aligns to the text, and how well the aligned words keep together and in order."""
    found, wanted = (side.view("lemma:stop=true") for side in (text, hypothesis))
    links = _align(found, wanted)
    steps = [after - before for before, after in pairwise(links.values())]
    gaps = [len(list(run)) for aligned, run in groupby(at in links for at in range(len(wanted))) if not aligned]
    return {
        "aligned": sum(_likeness(found[place], wanted[at]) for at, place in links.items()) / max(len(wanted), 1),
        "longest gap": max(gaps, default=0),
        "near": sum(abs(step) <= _NEAR for step in steps) / max(len(wanted) - 1, 1),
        "in order": sum(step > 0 for step in steps) / max(len(steps), 1),
        "spread": float(np.log1p(sum(map(abs, steps)) / max(len(steps), 1))),
    }


@functools.cache
def _earlier(scorers: tuple[str, ...]) -> tuple[Any, Any]:
    """The features and labels of both sides of RTE-1 and RTE-2, which are scored with their own IDF."""
    sides = [rteframe.read(name, side=side) for name in ("rte1", "rte2") for side in ("train", "test")]
    pairs = [pair._replace(id=None) for side in sides for pair in side]
    scores = rteframe.score(pairs, list(scorers), workspace=rteframe.Workspace(plugins=[__file__]))
    return scores.values, np.array([pair.label for pair in pairs])


class WithEarlier:
    """`logistic`, trained on RTE-1 and RTE-2 too. Each of their pairs has the `weight`, and they share an intercept."""

    def __init__(self, weight: float = 1.0) -> None:
        self.weight = weight

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        values, more_labels = _earlier(tuple(dict.fromkeys(features.scorers)))
        is_earlier = np.arange(len(features) + len(values)) >= len(features)
        self.model = make_pipeline(StandardScaler(), LogisticRegression()).fit(
            np.column_stack([np.vstack([features, values]), is_earlier]),
            np.concatenate([labels, more_labels]),
            logisticregression__sample_weight=np.where(is_earlier, self.weight, 1),
        )

    def decide(self, features: Features, pairs: Pairs) -> tuple[Any, Any]:
        confidences = self.model.predict_proba(np.column_stack([features, np.zeros(len(features))]))[:, 1]
        return confidences, confidences >= 0.5


@rteframe.hookimpl
def rteframe_scorers() -> Mapping[str, Any]:
    return {"alignment": alignment}


@rteframe.hookimpl
def rteframe_deciders() -> Mapping[str, Any]:
    return {"with-earlier": WithEarlier}
