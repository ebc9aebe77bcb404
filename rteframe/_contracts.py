"""What each kind of part must offer. These are protocols: no part needs a base class.

The members that a part may add are in `_parts/tags.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from rteframe._base.arrays import Bools
    from rteframe._data.dataset import Dataset
    from rteframe._data.pairs import Features, Pairs
    from rteframe._data.records import Pair
    from rteframe._data.sentences import Sentence, Sentences


class PairScorer(Protocol):
    """A function of one pair. A higher score means more likely entailed."""

    def __call__(self, text: Sentence, hypothesis: Sentence, /) -> float | Mapping[str, float]: ...


class Scorer(Protocol):
    """Scores a batch, a row a pair. One that learns adds `fit(pairs)` or `fit(pairs, labels)`."""

    def score(self, pairs: Pairs, /) -> ArrayLike | Mapping[str, ArrayLike]: ...


class InnerScorer(Protocol):
    """What an option of this type receives: a scorer that the core has fitted, and whose scores it caches.

    Under `--skip-failed`, a pair that it could not score has NaN.
    """

    def score(self, pairs: Pairs, /) -> Any:
        """An array of a score for each pair; or `Features`, where the scorer gives several."""

    def features(self, pairs: Pairs, /) -> Features:
        """Every column. Class probabilities are named entailment, neutral and contradiction."""


class Explanation(NamedTuple):
    """What a scorer's optional `explain(text, hypothesis)` returns, unless a plain string will do.

    `expanded` holds the `(text term, hypothesis term)` pairs that matched through an expander.
    """

    note: str = ""
    expanded: Sequence[tuple[str, str]] = ()


class Claim(NamedTuple):
    """One thing that a hypothesis says, as a scorer's optional `score_claims(pairs)` lists them for each pair.

    `score` is what the scorer would give a pair with only this claim: a number, or its columns by name. `evidence`
    holds, best first, `(document, words)` or `(document, words, start)`: a place in the text's `documents`, words of
    that document as written, and where they start in it. `start` and `end` say where `claim` stands in the hypothesis.
    The core looks for any place that is left out. `checked_as` is the sentence that was scored, if that was another.
    """

    claim: str
    score: float | Mapping[str, float]
    evidence: Sequence[tuple[int, str] | tuple[int, str, int]] = ()
    start: int | None = None
    end: int | None = None
    checked_as: str | None = None


class Skipped(NamedTuple):
    """A part of a hypothesis that asserts nothing, such as a greeting. `score_claims` may list it beside the claims.

    `start` and `end` count code points, as a slice of the hypothesis does. A pair with only skipped parts is a yes.
    """

    start: int
    end: int
    reason: str


class Decider(Protocol):
    """Turns features into confidences and yes-or-no decisions."""

    def fit(self, features: Features, labels: Bools, pairs: Pairs, /) -> object: ...

    def decide(self, features: Features, pairs: Pairs, /) -> tuple[ArrayLike, ArrayLike]: ...


class Normaliser(Protocol):
    """Turns a string into terms."""

    def normalise(self, text: str, /) -> Sequence[str]: ...


class Expander(Protocol):
    """Gives the terms that are related to a lemma."""

    def expand(self, lemma: str, /) -> Iterable[str]: ...


class Retriever(Protocol):
    """Gives, for each hypothesis in turn, the places in `texts` of those worth scoring."""

    def retrieve(self, texts: Sentences, hypotheses: Sentences, /) -> Iterable[ArrayLike]: ...


class Reader(Protocol):
    """Reads a file or folder. With `detect(path)`, it can be picked from the content."""

    def read(self, path: Path, /) -> Dataset | Iterable[Pair]: ...


class Metric(Protocol):
    """A figure as a function of sums, which is what makes its intervals and tests quick.

    The parameters of `statistics` are named for the arrays that they want, with a value a pair: `gold`, `predicted`,
    `gold_class`, `predicted_class`, `confidence` or `probability`. It gives a list of arrays of that length.
    An optional `unit_statistics(sums)` turns the sums of each unit into the statistics that `value` gets the sums of.
    """

    @property
    def statistics(self) -> Callable[..., ArrayLike]: ...

    def value(self, sums: Any, /) -> Any: ...


class Resource(Protocol):
    """Something that a part lists in `resources`, and that `rteframe data fetch` can get."""

    @property
    def name(self) -> str: ...

    def available(self) -> bool: ...

    def fetch(self) -> object: ...


# A hook offers a class, or a function that stands for the class's one method.
ScorerPart: TypeAlias = type[Scorer] | PairScorer
DeciderPart: TypeAlias = type[Decider]
NormaliserPart: TypeAlias = type[Normaliser] | Callable[[str], Sequence[str]]
ExpanderPart: TypeAlias = type[Expander] | Callable[[str], Iterable[str]]
RetrieverPart: TypeAlias = type[Retriever] | Callable[["Sentences", "Sentences"], Iterable["ArrayLike"]]
MetricPart: TypeAlias = type[Metric] | Callable[..., Any]
ReaderPart: TypeAlias = type[Reader] | Callable[[Path], "Dataset | Iterable[Pair]"]
