"""A classifier of texts for each hypothesis, for data in which the same hypotheses come back."""

import unicodedata
from collections import defaultdict
from typing import Any, ClassVar, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Pairs, Sentence, Sentences, warn
from rteframe_builtin.arrays import CLASSES, Floats, Ints, ratio
from rteframe_builtin.scorers.idf import document_frequencies
from rteframe_builtin.scorers.learned.linear import Learner, describe_heaviest, fit_weights, probabilities
from rteframe_builtin.scorers.learned.words import Keys, Words, hashed

# The three blocks of columns: the text itself, and the sentences before it and after it.
_BLOCKS = ("", " before", " after")
_MOST_NEIGHBOURS = 20
_NEAR = [validators.ge(0), validators.le(_MOST_NEIGHBOURS)]
# Most pairs of terms are met once, and would only make the model larger.
_FEWEST_PAIRS = 2


class _Model(NamedTuple):
    """A hypothesis's classifier: the columns that its texts had, and their weights. It is saved by these names."""

    columns: Ints
    weights: Floats


def _rows_by_hypothesis(pairs: Pairs) -> dict[str, Ints]:
    """The rows of each hypothesis, by a hash of its wording without case or spacing.

    Its terms would not do as a key, since a stop list drops "not".
    """
    sentences, _, hypothesis_rows = pairs.distinct()
    order = np.argsort(hypothesis_rows, kind="stable")
    hypotheses, starts = np.unique(hypothesis_rows[order], return_index=True)
    found = defaultdict(list)
    for hypothesis, rows in zip(hypotheses.tolist(), np.split(order, starts[1:]), strict=False):
        wording = unicodedata.normalize("NFKC", sentences[hypothesis].raw).casefold().split()
        found[hashed(" ".join(wording)).hex()].append(rows)
    return {key: np.sort(np.concatenate(rows)) for key, rows in found.items()}


def _recurring_hypotheses(pairs: Pairs) -> dict[str, Ints]:
    """The rows of each hypothesis that is in two topics of a search, or otherwise in two pairs."""
    by_hypothesis = _rows_by_hypothesis(pairs)
    if pairs.task != "search":
        return {key: rows for key, rows in by_hypothesis.items() if len(rows) > 1}
    _, topics = np.unique(pairs.groups, return_inverse=True)
    return {key: rows for key, rows in by_hypothesis.items() if topics[rows].min() < topics[rows].max()}


@define
class PerHypothesis(Learner):
    """The probability that the hypothesis's own classifier gives the text.

    It learns from labels, and suits data in which the same hypotheses come back, as in contract review. Each gets a
    logistic regression with balanced classes, on TF-IDF of terms and pairs of adjacent terms. The sentences `before`
    and `after` a text in its document join in as features of their own, at the weight `context`.

    A hypothesis is learned where training has it in two topics, or for the pairs task in two pairs. Any other
    scores 0, and the decider `fallback` then leaves it to the other scorers.
    """

    # Folds that kept a hypothesis's pairs together would leave it nothing to score in training.
    learns_each_hypothesis: ClassVar[bool] = True
    tallies: ClassVar[dict[str, str]] = {
        "unlearned": "with a hypothesis that training met once or never. Only other scorers can judge those"
    }

    c: float = field(default=30.0, validator=validators.gt(0))
    before: int = field(default=2, validator=_NEAR)
    after: int = field(default=1, validator=_NEAR)
    context: float = field(default=0.4, validator=validators.ge(0))
    _vocabulary: Keys = field(factory=lambda: np.empty(0, dtype=np.uint64), init=False, repr=False)
    _idf: Floats = field(factory=lambda: np.empty(0), init=False, repr=False)
    _models: dict[str, _Model] = field(factory=dict, init=False, repr=False)

    def _learn_vocabulary(self, corpus: Sentences) -> None:
        words = Words.running(corpus)
        self._vocabulary = np.unique(words.keys())
        frequencies = document_frequencies(words.counts(self._vocabulary, len(corpus)))
        self._idf = 1 + np.log((1 + len(corpus)) / (1 + frequencies))

    def _neighbours(self, pairs: Pairs) -> tuple[Sentences, Ints]:
        return pairs.neighbours(*range(-self.before, self.after + 1))

    def _vectors(self, sentences: Sentences) -> Any:
        """TF-IDF of unit length. The last row is empty, and so stands for a neighbour that is not there."""
        vectors = Words.running(sentences).counts(self._vocabulary, len(sentences) + 1)
        vectors.data = (1 + np.log(vectors.data)) * self._idf[vectors.indices]
        lengths = np.sqrt(vectors.power(2) @ np.ones(len(self._vocabulary)))
        vectors.data = ratio(vectors.data, np.repeat(lengths, np.diff(vectors.indptr)))
        return vectors

    def _matrix(self, vectors: Any, places: Ints) -> Any:
        """A row a pair, with a block of columns for each of `_BLOCKS`."""
        from scipy.sparse import csr_array, hstack

        def context(offsets: Ints) -> Any:
            nothing = csr_array((len(places), vectors.shape[1]))
            return self.context * sum((vectors[rows] for rows in offsets.T), nothing)

        own = vectors[places[:, self.before]]
        before = context(places[:, : self.before])
        after = context(places[:, self.before + 1 :])
        return hstack([own, before, after], format="csr")

    def _learn(self, pairs: Pairs, labels: Any) -> None:
        recurring = _recurring_hypotheses(pairs)
        self._models = {}
        self._learn_vocabulary(pairs.corpus if recurring else pairs.corpus[:0])
        if not recurring:
            warn(
                "per-hypothesis was fitted on pairs in which no hypothesis comes back, and learned nothing from them. "
                "It needs the same hypotheses in three or more topics, or for the pairs task with as many texts."
            )
            return
        sentences, places = self._neighbours(pairs)
        vectors = self._vectors(sentences)
        for key, rows in recurring.items():
            matrix = self._matrix(vectors, places[rows])
            columns = np.flatnonzero(document_frequencies(matrix) >= _FEWEST_PAIRS).astype(np.int32)
            weights = fit_weights(matrix[:, columns], labels[rows], self.classes, self.c, balanced=True)
            self._models[key] = _Model(columns, weights)

    def get_state(self) -> dict[str, Any]:
        models = {key: model._asdict() for key, model in self._models.items()}
        return {"vocabulary": self._vocabulary, "idf": self._idf, "models": models}

    def set_state(self, state: dict[str, Any]) -> None:
        self._vocabulary = state["vocabulary"]
        self._idf = state["idf"]
        self._models = {key: _Model(**fields) for key, fields in state["models"].items()}

    def score(self, pairs: Pairs) -> dict[str, Floats]:
        # With no model, a pair is no entailment, and of three classes it is neutral.
        without_model = [0.0, 1.0, 0.0] if self.classes == 3 else [0.0]
        by_class = np.tile(without_model, (len(pairs), 1))
        known = {key: rows for key, rows in _rows_by_hypothesis(pairs).items() if key in self._models}
        if known:
            sentences, places = self._neighbours(pairs)
            vectors = self._vectors(sentences)
            for key, rows in known.items():
                columns, weights = self._models[key]
                by_class[rows] = probabilities(self._matrix(vectors, places[rows])[:, columns], weights)
        scores = dict(zip(CLASSES, by_class.T, strict=False))
        scores["unlearned"] = (scores["entailment"] == 0).astype(float)
        return scores

    def explain(self, text: Sentence, hypothesis: Sentence, pairs: Pairs) -> str:
        (key,) = _rows_by_hypothesis(pairs)
        if key not in self._models:
            return "training met this hypothesis once or never, so only other scorers can judge the pair"
        columns, weights = self._models[key]
        sentences, places = self._neighbours(pairs)
        row = self._matrix(self._vectors(sentences), places)[:, columns]
        named = Words.running(sentences).named(self._vocabulary, [text, *sentences])
        contributions = {}
        for place, value in zip(row.indices.tolist(), row.data.tolist(), strict=True):
            block, column = divmod(int(columns[place]), len(self._vocabulary))
            words = " ".join(named[column]).strip()
            contributions[f"{words!r}{_BLOCKS[block]}"] = value * weights[place]
        return describe_heaviest(contributions)
