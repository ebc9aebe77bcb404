"""A fitted system as users hold it."""

from __future__ import annotations

import threading
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import asdict, field, frozen

from rteframe._api.plans import Plan, plan_for
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.inputs import collecting_inputs, note_inputs
from rteframe._base.memos import count_check
from rteframe._base.messages import collecting_warnings
from rteframe._data.building import lay_out_pairs
from rteframe._data.classes import CLASSES
from rteframe._data.options import Data, as_data
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._parts.overrides import Overrides
from rteframe._runtime.runtime import Runtime
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.fitting import KeepState
from rteframe._systems.state import every_scorer
from rteframe._systems.system import several

if TYPE_CHECKING:
    from rteframe._reports.pairs.predictions import Predictions

_WARM_UP_PAIR = Pair("The ferry to Oslo left at noon with 40 cars.", "The ferry left at noon.")


@frozen
class Verdict:
    """Whether a text supports a hypothesis. It is true or false as `predicted` is."""

    predicted: bool
    confidence: float
    # With three classes: entailment, neutral or contradiction.
    predicted_class: str | None = None
    # Where a scorer gives evidence: each `claim`, with its place, `checked_as`, `confidence`, `verdict` and `evidence`.
    claims: list[dict[str, Any]] = field(factory=list, hash=False)
    # The parts of the hypothesis that assert nothing, each with its `start`, `end` and `reason`.
    skipped: list[dict[str, Any]] = field(factory=list, hash=False)

    def __bool__(self) -> bool:
        return self.predicted

    def to_json(self) -> dict[str, Any]:
        """Its fields as plain Python values, which a web framework can send as they are."""
        return asdict(self)


class Fitted:
    """A system that has learned, from `fit` or `load`. Threads may share one."""

    def __init__(self, system: FittedSystem, context: Context, inputs: Collection[Path]) -> None:
        self._system = system
        self._context = context
        # The files that it was made from.
        self._inputs = inputs
        # A plugin's part is promised one call at a time, unless it says otherwise.
        from_plugins = [part for part in system.pipeline.members if not part.entry.built_in]
        shareable = all(part.tags.concurrent_calls > 1 for part in from_plugins)
        self._lock: AbstractContextManager[Any] = nullcontext() if shareable else threading.RLock()

    @property
    def name(self) -> str:
        return self._system.pipeline.name

    def check(
        self, text: str | Sequence[str], hypothesis: str, *, question: str | None = None, group: str | None = None
    ) -> Verdict:
        """Decide one pair, with no store or cache.

        `text` may be a list of documents. `question` is what the hypothesis answers, and `group` is the pair's subtask.
        """
        count_check()
        pair = Pair(text, hypothesis, group=group, question=question)  # type: ignore[arg-type]
        classes = self._system.pipeline.factory.classes
        selection = self._selection_of(pair)
        with self._lock:
            decisions = self._system.decide(selection, Runtime())
        return Verdict(
            predicted=bool(decisions.says_yes[0]),
            confidence=float(decisions.confidences[0]),
            predicted_class=CLASSES[decisions.predicted_class[0]] if classes == 3 else None,
            claims=decisions.claims_at(0),
            skipped=decisions.skipped_at(0),
        )

    def warm_up(self) -> None:
        """Load the system's models now, so that the first `check` does not wait for them.

        Each scorer, and each scorer inside it, is given one made-up pair. Nothing is sent to a judge or other service.
        """
        selection = self._selection_of(_WARM_UP_PAIR)
        with self._lock, collecting_warnings(silent=True):
            for scorer in every_scorer(self._system.scorers):
                if not any(each.tags.calls_service for each in every_scorer([scorer])):
                    scorer.scores(selection, Runtime())

    def _selection_of(self, pair: Pair) -> Selection:
        layout_and_gold = lay_out_pairs([pair], self._system.origin.task or "pairs")
        return Selection.of(Side(*layout_and_gold, classes=self._system.pipeline.factory.classes))

    def predict(
        self, source: Any, reader: Any = None, *, scored_only: bool = False, skip_failed: bool = False
    ) -> Predictions:
        """Label the pairs of a path, a `Dataset` or records."""
        from rteframe._api.labelling import label
        from rteframe._reports.report import with_inputs

        plan = Plan.of_fitted(self._system)
        with collecting_inputs() as inputs, self._context.runtime(skip_failed) as runtime, self._lock:
            predictions = label(source, Data(reader=reader), plan, runtime, scored_only)
        return with_inputs(predictions, {*inputs, *self._inputs})

    def save(self, folder: str | Path) -> None:
        """Write a folder of JSON and arrays, or replace the system that it holds."""
        from rteframe._api import saving

        saving.save(self._system, Path(folder).expanduser())

    def __repr__(self) -> str:
        trained = self._system.origin.train
        return f"<Fitted {self.name} on {trained.name}>" if trained else f"<Fitted {self.name}>"


def unwrap_fitted(fitted: Fitted) -> tuple[FittedSystem, AbstractContextManager[Any]]:
    """What it wraps, and the lock to hold while using that. Its inputs become the job's too."""
    note_inputs(*fitted._inputs)  # noqa: SLF001
    return fitted._system, fitted._lock  # noqa: SLF001


def fit(
    system: Any = None,
    data: Data | str | None = None,
    *,
    seed: int = 0,
    metric: str | None = None,
    skip_failed: bool = False,
    workspace: Workspace | None = None,
) -> Fitted:
    """Train a system on `data`'s training side. One with nothing to learn needs no data."""
    context = context_of(workspace)
    with collecting_inputs() as inputs:
        plan = plan_for(system, context, as_data(data), seed=seed, metric=metric)
        with context.runtime(skip_failed) as runtime:
            fitted = plan.fit_and_warn(runtime, KeepState.POSSIBLE)
    return Fitted(fitted, context, inputs)


def load(folder: str | Path, *, options: str | Sequence[str] = (), workspace: Workspace | None = None) -> Fitted:
    """A saved system. Its plugins must be installed, or among the workspace's.

    `options` are specs that give its parts an address or untracked options, as in `"llm:concurrency=2"`.
    """
    context = context_of(workspace)
    with collecting_inputs() as inputs:
        plan = plan_for(Path(folder).expanduser(), context, overrides=Overrides(several(options)))
    return Fitted(plan.fit(Runtime()), context, inputs)
