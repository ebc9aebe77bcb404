"""Asking a scorer for its claims and their evidence, and checking what it returns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rteframe._base.errors import PluginError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Claim
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.batches import as_numbers, check_finite, rounded
from rteframe._systems.caching import charge
from rteframe._systems.scoring import FittedScorer

_BATCH = 1024


def gives_claims(instance: Any) -> bool:
    return callable(getattr(instance, "score_claims", None))


def _check_evidence(part: Part, claim: Claim, documents: Sequence[str], pair_id: str) -> Claim:
    for document, words in claim.evidence:
        if document not in range(len(documents)) or words not in documents[document]:
            raise PluginError(
                f"{part} gave {shorten(words)!r} as evidence for pair {pair_id!r}, and its document {document} has "
                "no such words. Quote them as written, and count documents from 0."
            )
    return Claim(str(claim.claim), claim.score, [(int(document), str(words)) for document, words in claim.evidence])


def call_for_claims(part: Part, instance: Any, pairs: Pairs) -> list[list[Claim]]:
    with part.guard("in score_claims"):
        given = [list(claims) for claims in instance.score_claims(pairs)]
        if len(given) != len(pairs) or not all(isinstance(claim, Claim) for claims in given for claim in claims):
            raise PluginError(f"{part} must return a list of Claim for each pair from score_claims.")
        return [
            [_check_evidence(part, claim, text.documents, pair_id) for claim in claims]
            for claims, text, pair_id in zip(given, pairs.texts, pairs.ids, strict=True)
        ]


def claims_of(scorer: FittedScorer, pairs: Pairs, runtime: Runtime) -> list[list[Claim]]:
    """Each pair's. This stays in the process that has the cache, so a held scorer's answers are paid for once."""
    size, found = max(1, int(getattr(scorer.instance, "pairs_per_call", _BATCH))), list[list[Claim]]()
    with runtime.progress("finding evidence", len(pairs)) as advance:
        for start in range(0, len(pairs), size):
            with collecting_usage() as usage, runtime.serving():
                found += call_for_claims(scorer.part, scorer.instance, batch := pairs.take(slice(start, start + size)))
            charge(scorer.part, usage, runtime)
            advance(len(batch))
    return found


def claim_scores(scorer: FittedScorer, claims: Sequence[Claim], like: Features, pairs: Pairs) -> Features:
    """A row a claim, with the columns that the scorer gave in `like`, less its tallies. `pairs` has each one's pair."""
    part, tallies = scorer.part, scorer.sorted_columns(like)[2]
    columns = [name for name in like.columns if name not in tallies]

    def row(score: Any) -> list[Any]:
        named = score if isinstance(score, Mapping) else {"": score}
        if named.keys() >= set(columns):
            return [named[name] for name in columns]
        if len(named) == len(columns) == 1:
            return list(named.values())
        wanted = "one score" if len(columns) == 1 else f"a score for each of {listing(columns)}"
        raise PluginError(f"{part} must give each Claim {wanted}, as it gives a pair.")

    if (values := as_numbers([row(claim.score) for claim in claims], part)).ndim != 2:
        raise PluginError(f"{part} must give each Claim one number for a column.")
    check_finite(values, part, pairs)
    return Features(rounded(values), columns)


def owners(claims: Sequence[Sequence[Claim]]) -> Any:
    """For every claim of every pair in turn, the pair's row."""
    return np.repeat(np.arange(len(claims)), list(map(len, claims)))
