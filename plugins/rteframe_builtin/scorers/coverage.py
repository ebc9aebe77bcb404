"""How much of the hypothesis the text holds."""

from attrs import define, field, validators

from rteframe import Explanation, Pairs, Sentence
from rteframe_builtin.arrays import Floats, ratio
from rteframe_builtin.scorers.idf import Counting
from rteframe_builtin.scorers.vectors import Expanders, Vectors, expansion_links


@define
class Coverage(Counting):
    """The IDF-weighted share of the hypothesis that the text holds.

    Each distinct term of the hypothesis weighs its IDF. It counts in full where the text has it, and for
    `discount` where an `expander` reaches it from a term of the text.
    """

    expander: Expanders = ()
    discount: float = field(default=0.9, validator=[validators.ge(0), validators.le(1)])

    def score(self, pairs: Pairs) -> Floats:
        vectors = Vectors.of(pairs)
        weights = self.statistics(pairs).idf(vectors.terms)
        (covered,) = vectors.sums(lambda shared: weights[shared.term])
        if self.expander:
            expanded = vectors.expanded(self.expander, set(vectors.terms), 1, both=False)
            (reached,) = expanded.sums(lambda shared: weights[shared.term])
            covered += self.discount * (reached - covered)
        totals = vectors.hypotheses.sums(weights[vectors.hypotheses.indices])
        return ratio(covered, totals[vectors.hypothesis_rows])

    def explain(self, text: Sentence, hypothesis: Sentence) -> Explanation:
        return expansion_links(text, hypothesis, self.expander, both_ways=False)
