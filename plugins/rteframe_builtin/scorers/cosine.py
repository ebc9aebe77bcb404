"""Cosine similarity with IDF weights (MacKinlay and Baldwin 2009, sections 2.1 and 2.3)."""

from typing import Literal

import numpy as np
from attrs import define, field, validators

from rteframe import Explanation, Pairs, Sentence
from rteframe_builtin.arrays import Floats, ratio
from rteframe_builtin.nltk_data import WORDNET
from rteframe_builtin.scorers.idf import Counting
from rteframe_builtin.scorers.vectors import Expanders, Vectors, expansion_links


@define
class Cosine(Counting):
    """The cosine of the two count x IDF vectors.

    t . h / (|t| |h|), or 0 for an empty vector. `idf=collection` counts the texts being scored, which suits
    new topics. An `expander` adds the related terms that have an IDF count, each weighing `discount`,
    to `both` vectors or to the `text` alone.
    """

    expander: Expanders = ()
    discount: float = field(default=0.9, validator=[validators.ge(0), validators.le(1)])
    expand: Literal["both", "text"] = "both"

    def score(self, pairs: Pairs) -> Floats:
        vectors = Vectors.of(pairs)
        statistics = self.statistics(pairs)
        if self.expander:
            vectors = vectors.expanded(self.expander, statistics.frequencies, self.discount, self.expand == "both")
        weights = statistics.idf(vectors.terms) ** 2
        dot, text_square = self._against_hypothesis(vectors, weights)
        hypothesis_square = vectors.hypotheses.squares(weights)[vectors.hypothesis_rows]
        return ratio(dot, np.sqrt(text_square * hypothesis_square))

    def _against_hypothesis(self, vectors: Vectors, weights: Floats) -> list[Floats]:
        """Each pair's dot product, and the squared length of its text's vector."""
        (dot,) = vectors.sums(lambda shared: shared.text * shared.hypothesis * weights[shared.term])
        return [dot, vectors.texts.squares(weights)[vectors.text_rows]]

    def explain(self, text: Sentence, hypothesis: Sentence) -> Explanation:
        def counted(term: str) -> list[str]:
            known = self.counted_terms()
            return [other for expand in self.expander for other in expand(term) if other in known]

        return expansion_links(text, hypothesis, [counted], self.expand == "both")


class WordNetCosine(Cosine):
    """`cosine` on lemmas, with WordNet's synonyms.

    This is MacKinlay and Baldwin's run 3. The options are those of `cosine`.
    """

    default_expanders = ("wordnet-syn",)
    resources = (WORDNET,)
