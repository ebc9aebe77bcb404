"""The texts of a collection that best support some hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.building import Topic
from rteframe._data.dataset import Dataset
from rteframe._data.layout import Items
from rteframe._engine.evaluation import tally_notes
from rteframe._engine.fitting import score_side
from rteframe._engine.pipeline import Pipeline, assemble
from rteframe._engine.retrieval import choose_pairs
from rteframe._engine.scoring import FittedScorer
from rteframe._engine.side import Memo, Side
from rteframe._engine.sources import Data, as_data
from rteframe._engine.system import System, as_system, unfold
from rteframe._parts.factory import Factory
from rteframe._tasks.collections import read_collection
from rteframe._tasks.marking import Marker
from rteframe._tasks.matches import Found, Matches, ranks_of
from rteframe._tasks.running import input_paths
from rteframe._tasks.scoring import fit_scorers
from rteframe._tasks.workspace import Workspace

# The retriever `subvcos` ranks exactly as this scorer does, so the index loses nothing.
_DEFAULT_SCORER = "subvcos:hypothesis_counts=true"
_SCORED_WITHOUT_INDEX = 200_000
_RERANKED = 100
_MUTUAL_DEPTH = 3


def _pipeline(given: System, factory: Factory, dataset: Dataset, depth: int) -> Pipeline:
    system = unfold(given, factory.registry)
    pipeline = assemble(system := evolve(system, scorers=system.scorers or _DEFAULT_SCORER), factory)
    costly = any(step.cached for step in pipeline.scorers)
    if pipeline.retriever or (len(dataset) <= _SCORED_WITHOUT_INDEX and not costly):
        return pipeline
    if system.scorers == (_DEFAULT_SCORER,) and not system.expanders:
        return assemble(evolve(system, retriever=f"subvcos:k={depth}"), factory)
    depth = max(depth, _RERANKED)
    if len(dataset._layout.texts) > depth:
        warn(f"only BM25's best {depth} texts for each hypothesis are scored. --retriever chooses otherwise.")
    return assemble(evolve(system, retriever=f"bm25:k={depth}"), factory)


def _one_column(scorers: Sequence[FittedScorer], side: Side) -> Floats:
    if not len(side):
        return np.empty(0)
    scored = score_side(scorers, side)
    if len(scored.features.columns) != 1:
        raise InputError(f"search ranks by one score, and these scorers give {len(scored.features.columns)}.")
    for note in tally_notes(scored.tallies):
        warn(note)
    values: Floats = scored.features[:, 0]
    return values


def _reverse_scores(scorers: Sequence[FittedScorer], side: Side, text: Ints, query: Ints) -> Floats:
    """The scores with each query as the text, and each text as the hypothesis."""
    layout = side.dataset._layout
    swapped = evolve(layout, texts=layout.hypotheses, hypotheses=layout.texts)
    reverse = Dataset(swapped, side.dataset._gold)
    return _one_column(
        scorers, evolve(side, dataset=reverse, positions=swapped.crossed_positions(query, text), key="reverse")
    )


def _best(found: Found, texts: Items, top: int, each_pair_once: bool) -> Found:
    found = found.take(np.lexsort((found.text, -found.score, found.query)))
    found = found.take(ranks_of(found.query) < top)
    if each_pair_once:
        pairs = np.minimum(found.query, found.text) * len(texts) + np.maximum(found.query, found.text)
        found = found.take(np.sort(np.unique(pairs, return_index=True)[1]))
    return found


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
    workspace: Workspace | None = None,
) -> Matches:
    """The `top` texts for each query. With no `queries`, the collection is matched against itself.

    The collection is a path, a `Dataset`, records, a list of strings, or a mapping of ids to strings. `queries`
    is one string, or any of those with a `Path` for a path. `mutual` keeps the lower score of both directions.
    """
    workspace, data = workspace or Workspace(), as_data(data)
    if top < 1:
        raise InputError(f"--top takes a number from 1 up, not {top}.")
    factory = workspace._factory(seed, data.language)
    reading: dict[str, Any] = {"column": column, "id_column": id_column, "encoding": encoding}
    texts = asked = read_collection(collection, factory, reader=data.reader, **reading)
    if queries is not None:
        asked = read_collection([queries] if isinstance(queries, str) else queries, factory, hypotheses=True, **reading)
    dataset = Dataset.from_topics([Topic("collection", texts, asked)])
    layout, itself = dataset._layout, queries is None
    pipeline = _pipeline(as_system(system), factory, dataset, top * (_MUTUAL_DEPTH if mutual else 1) + itself)
    with workspace._working():
        side = choose_pairs(dataset, pipeline.retriever, Memo())
        scorers = fit_scorers(pipeline, data, side)
        text, query = layout.locate(side.positions)
        if itself:
            side, text, query = (
                evolve(side, positions=side.positions[text != query]),
                text[text != query],
                query[text != query],
            )
        scores = _one_column(scorers, side)
        if mutual:
            scores = np.minimum(scores, _reverse_scores(scorers, side, text, query))
    # Where 0 is the lowest score, it means that nothing matched.
    kept = scores > (0 if scores.min(initial=0) == 0 else -np.inf) if min_score is None else scores >= min_score
    found = Found(query, text, scores).take(kept)
    matches = Matches(layout, _best(found, layout.texts, top, mutual and itself), Marker(pipeline.scorers[0].view))
    matches._inputs = input_paths(collection, data.train, None if isinstance(queries, str) else queries)
    return matches
