"""A cut whose precision surely meets a target, by fixed-sequence testing (Angelopoulos and others, Learn then Test).

Testing every cut would pass some by luck. A sequence goes from strict cuts to loose ones and stops at its first
failure, so it risks only one false pass. An early error can stop it, so several share the risk.
"""

import math
import unicodedata
from typing import NamedTuple

import numpy as np

from rteframe import Pairs
from rteframe_builtin.arrays import Bools, Floats, Ints
from rteframe_builtin.deciders.cuts import Cuts

_SEQUENCES = 3
_RISK_OF_EACH = 0.05 / _SEQUENCES


class Certificate(NamedTuple):
    """Where no cut passes there is no threshold, and the bound is the best of the cuts that were tested."""

    threshold: float | None
    lower_bound: float


def fewest_pairs(target: float) -> int:
    """How many independent pairs a cut must keep in order to pass, even if all are positive."""
    return math.ceil(math.log(_RISK_OF_EACH, target))


def certify(scores: Floats, labels: Bools, pairs: Pairs, target: float) -> Certificate:
    """The loosest cut that any sequence reaches."""
    from scipy.special import betaincinv

    cuts = Cuts(scores, labels)
    # Strictest first, without the cut that says no to all.
    kept, hits = cuts.said_yes[-2::-1], cuts.hits[-2::-1]
    sizes = _effective_sizes(_text_numbers(pairs)[np.argsort(-scores)], kept)
    starts = _starts(sizes, target)
    # Bounds are costly, and a cut whose own precision is too low needs none to fail.
    hopeful = np.union1d(np.flatnonzero(hits >= target * kept), starts[hits[starts] > 0])
    right = hits[hopeful] * (sizes[hopeful] / kept[hopeful])
    bounds = np.zeros(len(kept))
    bounds[hopeful] = betaincinv(right, sizes[hopeful] - right + 1, _RISK_OF_EACH)  # Clopper and Pearson's.
    passes = np.append(bounds >= target, False)
    ends = [int(start + passes[start:].argmin()) - 1 for start in starts if passes[start]]
    if not ends:
        return Certificate(None, float(bounds[starts].max()))
    return Certificate(cuts.threshold(len(kept) - 1 - max(ends)), float(bounds[max(ends)]))


def _starts(sizes: Floats, target: float) -> Ints:
    """The cut at which each sequence begins. The promise holds only because no label has a say in this."""
    largest = np.maximum.accumulate(sizes)
    wanted = np.geomspace(min(fewest_pairs(target), largest[-1]), largest[-1], _SEQUENCES, endpoint=False)
    starts: Ints = np.searchsorted(largest, np.minimum(wanted, largest[-1]))
    return starts


def _text_numbers(pairs: Pairs) -> Ints:
    """A number for each pair, the same where texts differ only in case, spacing or Unicode form."""
    sentences, text_rows, _ = pairs.distinct()
    numbers: dict[str, int] = {}
    keys = ("".join(unicodedata.normalize("NFKC", raw).casefold().split()) for raw in sentences.raw)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)[text_rows]


def _effective_sizes(texts: Ints, kept: Ints) -> Floats:
    """How many independent pairs the first `kept` are worth if a text's pairs are right or wrong together.

    That is Kish's (sum of m)^2 / sum of m^2, where m is each text's number of pairs.
    """
    counts = np.bincount(texts)
    # For each pair, how many earlier pairs have its text.
    earlier = np.empty_like(texts)
    earlier[np.argsort(texts, kind="stable")] = np.arange(len(texts)) - np.repeat(np.cumsum(counts) - counts, counts)
    sizes: Floats = kept**2 / np.cumsum(2 * earlier + 1)[kept - 1]
    return sizes
