"""SubvCos (MacKinlay and Baldwin 2009, section 2.2)."""

from attrs import define

from rteframe_builtin.arrays import Floats
from rteframe_builtin.scorers.cosine import Cosine
from rteframe_builtin.scorers.vectors import Vectors


@define
class SubvCos(Cosine):
    """`cosine`, without the text's terms that the hypothesis lacks.

    t' . h / (|t'| |h|), where t' is the text's vector cut down to the hypothesis's terms, so whatever else
    the text says costs nothing. `hypothesis_counts` gives those terms the hypothesis's counts, as the
    paper's submitted run did (its footnote 2); that helps on long texts. The rest are `cosine`'s options.
    """

    hypothesis_counts: bool = False

    def _against_hypothesis(self, vectors: Vectors, weights: Floats) -> list[Floats]:
        if self.hypothesis_counts:
            # The text's vector is then a part of the hypothesis's, so the dot product is its squared length.
            (square,) = vectors.sums(lambda shared: shared.hypothesis**2 * weights[shared.term])
            return [square, square]
        return vectors.sums(
            lambda shared: shared.text * shared.hypothesis * weights[shared.term],
            lambda shared: shared.text**2 * weights[shared.term],
        )
