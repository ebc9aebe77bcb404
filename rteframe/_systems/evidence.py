"""Asking a scorer for its claims and their evidence, and checking what it returns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Claim
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.caching import charge
from rteframe._systems.scoring import FittedScorer
from rteframe._systems.values import as_numbers, check_finite, rounded

_PAIRS_PER_CALL = 1024


def claims_of(scorer: FittedScorer, pairs: Pairs, runtime: Runtime) -> list[list[Claim]]:
    """Each pair's claims. This stays in the process that has the cache, so no inner scorer is paid twice."""
    size = scorer.tags.pairs_per_call or _PAIRS_PER_CALL
    by_pair: list[list[Claim]] = []
    with runtime.progress("finding evidence", len(pairs)) as advance:
        for start in range(0, len(pairs), size):
            batch = pairs.take(slice(start, start + size))
            with collecting_usage() as usage, runtime.as_current():
                by_pair += _call_for_claims(scorer.part, scorer.instance, batch)
            charge(scorer.part, usage, runtime)
            advance(len(batch))
    return by_pair


def _call_for_claims(part: Part, instance: Any, pairs: Pairs) -> list[list[Claim]]:
    with part.guard("in score_claims"):
        by_pair = [list(claims) for claims in instance.score_claims(pairs)]
        if len(by_pair) != len(pairs) or not all(isinstance(claim, Claim) for claim in every_claim(by_pair)):
            raise PluginError(f"{part} must return a list of Claim for each pair from score_claims.")
        checked = []
        for claims, text, pair_id in zip(by_pair, pairs.texts, pairs.ids, strict=True):
            checked.append([_with_checked_evidence(part, claim, text.documents, pair_id) for claim in claims])
        return checked


def _with_checked_evidence(part: Part, claim: Claim, documents: Sequence[str], pair_id: str) -> Claim:
    evidence = []
    for document, words in claim.evidence:
        if document not in range(len(documents)) or words not in documents[document]:
            raise PluginError(
                f"{part} gave {shorten(words)!r} as evidence for pair {pair_id!r}, and its document {document} has "
                "no such words. Quote them as written, and count documents from 0."
            )
        evidence.append((int(document), str(words)))
    return Claim(str(claim.claim), claim.score, evidence)


def every_claim(by_pair: Sequence[Sequence[Claim]]) -> list[Claim]:
    return [claim for claims in by_pair for claim in claims]


def pair_rows(by_pair: Sequence[Sequence[Claim]]) -> Ints:
    """For each claim of `every_claim`, the row of its pair."""
    return np.repeat(np.arange(len(by_pair)), [len(claims) for claims in by_pair])


def claim_scores(scorer: FittedScorer, claims: Sequence[Claim], like: Features, pairs: Pairs) -> Features:
    """A row for each claim, with the columns that the scorer gave in `like`, less its tallies.

    `pairs` has each claim's pair.
    """
    tallies = scorer.tags.tallies
    columns = [name for name in like.columns if name not in tallies]
    values = as_numbers([_claim_row(scorer.part, claim, columns) for claim in claims], scorer.part)
    if values.ndim != 2:
        raise PluginError(f"{scorer.part} must give each Claim one number for a column.")
    check_finite(values, scorer.part, pairs)
    return Features(rounded(values), columns)


def _claim_row(part: Part, claim: Claim, columns: Sequence[str]) -> list[Any]:
    named = claim.score if isinstance(claim.score, Mapping) else {"": claim.score}
    if named.keys() >= set(columns):
        return [named[name] for name in columns]
    if len(named) == len(columns) == 1:
        return list(named.values())
    wanted = "one score" if len(columns) == 1 else f"a score for each of {listing(columns)}"
    raise PluginError(f"{part} must give each Claim {wanted}, as it gives a pair.")
