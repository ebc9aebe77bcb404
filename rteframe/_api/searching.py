"""The texts of a collection that best support some hypotheses."""

from __future__ import annotations

from typing import Any

import numpy as np
from attrs import evolve

from rteframe._api.jobs import job
from rteframe._api.plans import plan_scorers
from rteframe._api.scoring import features_of
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.arrays import Bools, Floats, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.collections import read_collection
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.layout import Items
from rteframe._data.options import Data, as_data
from rteframe._data.records import Topic
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._data.training import has_explicit_training
from rteframe._parts.factory import Factory
from rteframe._parts.spec import spec
from rteframe._reports.pairs.marking import Marker
from rteframe._reports.pairs.matches import Found, Matches, ranks_of
from rteframe._runtime.runtime import Runtime
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.retrieval import select
from rteframe._systems.system import System, as_system, unfold

# The retriever `subvcos` ranks exactly as this scorer does, so the index loses nothing.
_DEFAULT_SCORER = "subvcos:hypothesis_counts=true"
_SCORED_WITHOUT_INDEX = 200_000
_RERANKED = 100
_MUTUAL_DEPTH = 3


def _pipeline(given: System, factory: Factory, side: Side, depth: int, least: float) -> Pipeline:
    """The system, with an index before it where there is much to score. That keeps `depth` texts from `least` up."""
    system = unfold(given, factory.registry)
    system = evolve(system, scorers=system.scorers or _DEFAULT_SCORER)
    pipeline = assemble(system, factory)
    if pipeline.retriever or (len(side) <= _SCORED_WITHOUT_INDEX and not pipeline.is_costly):
        return pipeline
    if system.scorers == (_DEFAULT_SCORER,) and not system.expanders:
        return assemble(evolve(system, retriever=spec("subvcos", k=depth, min_score=least, distinct=True)), factory)
    depth = max(depth, _RERANKED)
    if len(side.layout.texts) > depth:
        warn(f"only BM25's best {depth} texts for each hypothesis are scored. --retriever chooses otherwise.")
    return assemble(evolve(system, retriever=f"bm25:k={depth}"), factory)


def _one_column(fitted: FittedSystem, selection: Selection, runtime: Runtime) -> Floats:
    if not len(selection):
        return np.empty(0)
    features = features_of(fitted, selection, runtime)
    if len(features.columns) != 1:
        raise InputError(f"search ranks by one score, and these scorers give {len(features.columns)}.")
    values: Floats = features[:, 0]
    return values


def _reversed(selection: Selection, text: Ints, query: Ints) -> Selection:
    """The pairs with each query as the text, and each text as the hypothesis."""
    layout = selection.side.layout
    swapped = evolve(layout, texts=layout.hypotheses, hypotheses=layout.texts)
    side = evolve(selection.side, layout=swapped)
    return evolve(selection, side=side, positions=swapped.crossed_positions(query, text), key="reverse")


def _is_match(scores: Floats, min_score: float | None) -> Bools:
    if min_score is not None:
        return scores >= min_score
    # Where 0 is the lowest score, it means that nothing matched.
    return scores > (-np.inf if (scores < 0).any() else 0)


def _best(found: Found, texts: Items, top: int, each_pair_once: bool) -> Found:
    found = found.take(np.lexsort((found.text, -found.score, found.query)))
    found = found.take(ranks_of(found.query) < top)
    if each_pair_once:
        pairs = np.minimum(found.query, found.text) * len(texts) + np.maximum(found.query, found.text)
        found = found.take(np.sort(np.unique(pairs, return_index=True)[1]))
    return found


@job
def search(
    collection: Any,
    queries: Any = None,
    system: Any = None,
    data: Data | str | None = None,
    *,
    top: int = 10,
    min_score: float | None = None,
    mutual: bool = False,
    column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    skip_failed: bool = False,
    workspace: Workspace | None = None,
) -> Matches:
    """The `top` texts for each query. With no `queries`, the collection is matched against itself.

    The collection is a path, a `Dataset`, records, a list of strings, or a mapping of ids to strings. `queries`
    is one string, or any of those with a `Path` for a path. `mutual` keeps the lower score of both directions.
    """
    context, data = context_of(workspace), as_data(data)
    if top < 1:
        raise InputError(f"--top takes a number from 1 up, not {top}.")
    factory = context.factory(seed, data)
    reading: dict[str, Any] = {"column": column, "id_column": id_column, "encoding": encoding}
    texts = asked = read_collection(collection, factory, reader=data.reader, **reading)
    if queries is not None:
        asked = read_collection([queries] if isinstance(queries, str) else queries, factory, hypotheses=True, **reading)
    side = side_of(Dataset.from_topics([Topic("collection", texts, asked)]))
    layout, itself = side.layout, queries is None
    # Weights from a training side give scores that the index does not know.
    least = min(min_score, 1) if min_score and min_score > 0 and not has_explicit_training(data) else 0
    depth = top * _MUTUAL_DEPTH if mutual else top
    if itself:  # Each text's best match is itself, which is dropped.
        depth += 1
    pipeline = _pipeline(as_system(system), factory, side, depth, least)
    with context.runtime(skip_failed) as runtime:
        selection = select(side, pipeline.retriever, runtime)
        fitted = plan_scorers(pipeline, data).fit_scorers(runtime, selection)
        text, query = layout.locate(selection.positions)
        if itself:
            selection = evolve(selection, positions=selection.positions[text != query])
            text, query = layout.locate(selection.positions)
        scores = _one_column(fitted, selection, runtime)
        if mutual:
            scores = np.minimum(scores, _one_column(fitted, _reversed(selection, text, query), runtime))
    found = Found(query, text, scores).take(_is_match(scores, min_score))
    # Words are marked only as a scorer read them.
    marker = next((Marker(part.view) for part in pipeline.scorers if part.normaliser), None)
    return Matches(layout, _best(found, layout.texts, top, mutual and itself), marker)
