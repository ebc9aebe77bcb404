"""The random sample of a log's answers that people are asked to label."""

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.hashing import digest
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side

_FINGERPRINT_DIGITS = 12


def draw_sample(decisions: Decisions) -> Ints:
    """The positions of all scored answers, in the order to label them. Any first part of it is a stratified sample.

    Flagged and passed answers are each shuffled by a hash of their ids, so the order is the same in every run. They
    are then taken in couples, one of each, until the smaller stratum runs out.
    """
    ids = decisions.side.layout.pair_ids(decisions.positions)
    keys = np.array([int(digest("sample", answer_id), 16) for answer_id in ids], dtype=np.uint64)
    couples = np.empty(len(keys), dtype=np.int64)
    for stratum in (decisions.says_yes, ~decisions.says_yes):
        couples[stratum] = np.argsort(np.argsort(keys[stratum]))
    # The last digits settle the order within a couple, so that an answer's place does not give its verdict away.
    return decisions.positions[np.lexsort((keys % np.uint64(2**16), couples))]


def fingerprints(side: Side) -> list[str]:
    """A hash of each answer with its question and documents. A label that carries it fits no other answer.

    Each starts with a letter, as a spreadsheet would rewrite a hash such as 0123 or 12e3 as a number.
    """
    every = np.arange(len(side))
    texts, answers = side.layout.strings(every)
    questions = side.layout.questions_at(every)
    return ["h" + digest(*strings)[:_FINGERPRINT_DIGITS] for strings in zip(texts, answers, questions, strict=True)]
