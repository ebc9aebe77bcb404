"""Raw scores, with no decider."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.layout import Layout
from rteframe._data.splits import sample
from rteframe._engine.evaluation import tally_notes
from rteframe._engine.fitting import check_classes, fit_scorer, score_side
from rteframe._engine.pipeline import Pipeline, assemble
from rteframe._engine.reading import read_source
from rteframe._engine.retrieval import choose_pairs
from rteframe._engine.scoring import FittedScorer
from rteframe._engine.side import Memo, Side
from rteframe._engine.sources import Data, as_data
from rteframe._engine.system import as_system
from rteframe._engine.trial import load_training
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.report import SCREEN_ROWS, Report, screen_note
from rteframe._tasks.running import input_paths
from rteframe._tasks.workspace import Workspace

_COLUMNS_ACROSS = 5


class Scores(Report):
    """`values` has a row for each of `ids`, and a column for each of `columns`."""

    def __init__(self, layout: Layout, side: Side, features: Any) -> None:
        self.ids: Sequence[str] = layout.pair_ids(side.positions)
        self.columns: Sequence[str] = features.columns
        self.values = features[:]

    def _json(self) -> Iterator[dict[str, Any]]:
        for pair_id, row in zip(self.ids, self.values, strict=True):
            yield {"id": pair_id, "scores": dict(zip(self.columns, row.tolist(), strict=True))}

    def _records(self) -> Iterator[dict[str, Any]]:
        return ({"id": row["id"], **row["scores"]} for row in self._json())

    def _blocks(self) -> Sequence[Block]:
        rows = [[row["id"], *(f"{v:.4f}" for v in row["scores"].values())] for row in islice(self._json(), SCREEN_ROWS)]
        if len(rows) > 1 and len(self.columns) <= _COLUMNS_ACROSS:
            return [Sheet("", ["id", *self.columns], rows, notes=screen_note(len(self.ids), "pairs"))]
        # Many columns fit a screen only down the page, and then for few pairs.
        turned = list(zip(["pair", *self.columns], *rows[:_COLUMNS_ACROSS], strict=True))
        notes = screen_note(len(self.ids), "pairs", _COLUMNS_ACROSS)
        return [Sheet("", turned[0] if len(rows) > 1 else ["scorer", "score"], turned[1:], notes=notes)]


def fit_scorers(pipeline: Pipeline, data: Data, given: Side) -> list[FittedScorer]:
    """The scorers, fitted on the training side where there is one, and else on the texts being scored."""
    if data.name is None and data.train is None:
        if learner := next((step for step in pipeline.scorers if step.wants_labels), None):
            raise InputError(f"{learner.part} learns from labels. Add --train PATH or --data NAME.")
        return [fit_scorer(step, given) for step in pipeline.scorers]
    train = load_training(data, pipeline.factory)
    side = choose_pairs(train, pipeline.retriever, given.memo)
    if any(step.wants_labels for step in pipeline.scorers):
        check_classes(side.labelled(), train.name)
    return [fit_scorer(step, side.labelled() if step.wants_labels else side) for step in pipeline.scorers]


def score(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    seed: int = 0,
    workspace: Workspace | None = None,
) -> Scores:
    """The scorers' columns for the pairs of `source`. Without training `data`, they fit on its own texts."""
    workspace, data = workspace or Workspace(), as_data(data)
    factory = workspace._factory(seed, data.language)
    pipeline = assemble(as_system(system), factory)
    with workspace._working():
        dataset = sample(read_source(source, data.reader, factory, needs_labels=False), data.limit, seed)
        side = choose_pairs(dataset, pipeline.retriever, Memo())
        if not len(side):
            raise InputError("the retriever kept no pair, so there is nothing to score.")
        scored = score_side(fit_scorers(pipeline, data, side), side)
    for note in tally_notes(scored.tallies):
        warn(note)
    scores = Scores(dataset._layout, side, scored.features)
    scores._inputs = input_paths(source, data.train)
    return scores
