"""Calling a scorer on one batch, and checking what it returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.errors import InputError, PluginError, RteframeError
from rteframe._base.messages import listing
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._systems.claim_calls import PairClaims, call_for_claims
from rteframe._systems.failures import stopping_on_outage
from rteframe._systems.score_matrix import ScoreMatrix, unscored
from rteframe._systems.values import as_numbers, check_survives_rounding, non_finite_messages, rounded


class Scored(NamedTuple):
    """The rounded scores of a batch. A pair that failed has NaN in every column; if all failed, there are none."""

    scores: Features
    # A message for each pair that failed.
    failures: list[str]
    # Each pair's claims, where they were asked for.
    claims: Sequence[PairClaims] = ()


def score_batch(part: Part, instance: Any, pairs: Pairs, with_claims: bool) -> Scored:
    """A pair fails by having a number that is not finite. `with_claims` has the scorer work from its claims."""
    claims: Sequence[PairClaims] = ()
    with stopping_on_outage():
        if with_claims:
            result, claims = call_for_scores_and_claims(part, instance, pairs)
        else:
            result = call_scorer(part, instance, pairs)
    scores = shape_batch(result, part, instance, pairs)
    values = np.asarray(scores)
    check_survives_rounding(values, part)
    is_finite = np.isfinite(values).all(axis=1, keepdims=True)
    if is_finite.all():
        return Scored(Features(rounded(values), scores.columns), [], claims)
    failures = non_finite_messages(values, part, pairs)
    if not is_finite.any():
        return Scored(unscored(len(pairs)), failures, claims)
    return Scored(Features(np.where(is_finite, rounded(values), np.nan), scores.columns), failures, claims)


def score_skipping_failures(part: Part, instance: Any, pairs: Pairs, with_claims: bool) -> Scored:
    """Like `score_batch`, but a pair that raises also only fails. A batch that raises is tried again in halves."""
    try:
        return score_batch(part, instance, pairs, with_claims)
    except (PluginError, InputError) as error:
        if len(pairs) == 1:
            return Scored(unscored(1), [str(error)], [PairClaims()] if with_claims else [])
    matrix = ScoreMatrix(part, len(pairs))
    failures = []
    claims: list[PairClaims] = []
    for rows in np.array_split(np.arange(len(pairs)), 2):
        half = score_skipping_failures(part, instance, pairs.take(rows), with_claims)
        matrix.put(rows, half.scores)
        failures += half.failures
        claims += half.claims
    return Scored(matrix.scores, failures, claims)


def call_for_scores_and_claims(part: Part, instance: Any, pairs: Pairs) -> tuple[Any, list[PairClaims]]:
    """What `score_from_claims` returns, unchecked, and the claims that it was given."""
    given, claims = call_for_claims(part, instance, pairs)
    with part.guard("in score_from_claims"):
        return instance.score_from_claims(pairs, given), claims


def call_scorer(part: Part, instance: Any, pairs: Pairs) -> Any:
    """What the scorer returns, unchecked: an array, or a mapping of column names to arrays."""
    function = part.main(instance)
    if function is instance:
        return _by_column(part, _call_on_each_pair(part, function, pairs))
    doing = f"on pair {pairs.ids[0]!r}" if len(pairs) == 1 else ""
    with part.guard(doing):
        return function(pairs)


def _call_on_each_pair(part: Part, function: Callable[..., Any], pairs: Pairs) -> list[Any]:
    results = []
    with part.guard():
        try:
            for text, hypothesis in pairs:
                results.append(function(text, hypothesis))
        except RteframeError:
            raise
        except Exception as error:
            raise part.failure(error, f"on pair {pairs.ids[len(results)]!r}") from error
    return results


def _by_column(part: Part, results: list[Any]) -> Any:
    """Turn a mapping for each pair into one mapping of columns. Other results stay as they are."""
    first = next((result for result in results if isinstance(result, Mapping)), None)
    if first is None:
        return results
    # None stands for a pair that could not be scored.
    results = [dict.fromkeys(first) if result is None else result for result in results]
    if any(not isinstance(result, Mapping) or result.keys() != first.keys() for result in results):
        raise PluginError(f"{part} must return the same column names for every pair.")
    return {name: [result[name] for result in results] for name in first}


def shape_batch(result: Any, part: Part, instance: Any, pairs: Pairs) -> Features:
    """What a scorer returned, as a row for each pair. A scorer's only column is named by the empty string."""
    values = as_numbers(list(result.values()), part).T if isinstance(result, Mapping) else as_numbers(result, part)
    if values.ndim not in (1, 2) or len(values) != len(pairs) or not values.size:
        raise PluginError(
            f"{part} returned the wrong length or shape, {values.shape}, for {len(pairs)} pairs. "
            "It must give one row a pair."
        )
    values = values.reshape(len(pairs), -1)
    width = values.shape[1]
    names = _column_names(result, part, instance)
    if names and len(set(names)) != width:
        raise PluginError(f"{part} returned {width} columns, and names them {listing(names)}.")
    if width == 1:
        return Features(values, [""])
    return Features(values, names or [str(number) for number in range(width)])


def _column_names(result: Any, part: Part, instance: Any) -> list[str]:
    if isinstance(result, Mapping):
        return [str(name) for name in result]
    if hasattr(result, "columns"):  # A DataFrame, or an inner scorer's Features.
        return [str(name) for name in result.columns]
    return list(part.tags_of(instance).columns)
