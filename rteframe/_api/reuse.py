"""The stored runs that a sweep can show without running their systems again."""

from collections.abc import Sequence
from functools import cached_property

from attrs import define, evolve

from rteframe._api.recording import run_id
from rteframe._base.messages import collecting_warnings
from rteframe._data.columns import Columns
from rteframe._data.trial import Trial
from rteframe._store.record import now
from rteframe._store.result import NewRun, Result
from rteframe._store.store import Store
from rteframe._systems.pipeline import Pipeline


def planned_id(pipeline: Pipeline, trial: Trial) -> str:
    """The id that a run of this system on this trial will have."""
    return run_id(trial.signature(pipeline.signature), pipeline.name if pipeline.name_is_given else None)


@define(slots=False)
class ReusableRuns:
    store: Store

    @cached_property
    def _by_signature(self) -> dict[str, Result]:
        """The complete runs that the store had at first, whatever their names."""
        with collecting_warnings(silent=True):  # A damaged run is simply not reused.
            return {run.record.signature: run for run in self.store.runs() if run.record.is_complete}

    def find(self, pipeline: Pipeline, trial: Trial) -> Result | None:
        """A complete run with this signature, unless some part could have changed in a way that no hash shows."""
        if not all(member.identity.is_reproducible for member in pipeline.members):
            return None
        run = self.store.stored(planned_id(pipeline, trial))
        found = run or self._by_signature.get(trial.signature(pipeline.signature))
        return found if found and found.record.is_complete else None

    def updated(self, run: Result, pipeline: Pipeline, trial: Trial, columns: Columns) -> Result:
        """The run with today's name and the test table's `columns`, which are not in its signature."""
        identifier = planned_id(pipeline, trial)
        if columns and run.columns() != columns:
            run = NewRun(run.record, run.decisions, columns)
        elif (run.record.id, run.record.name) == (identifier, pipeline.name):
            return run
        # Under another id this is a copy, and the run under the other name stays.
        record = evolve(run.record, id=identifier, name=pipeline.name, name_is_given=pipeline.name_is_given)
        return self._store_as_newest(evolve(run, record=record))

    def reclaim_names(self, runs: Sequence[Result]) -> None:
        """A name means its newest run, so a reused run must not stay behind another of its name."""
        own_ids = {run.record.id for run in runs}
        others = [run.record for run in self.store.runs() if run.record.id not in own_ids]
        newest = {record.name: record.created for record in reversed(others)}
        for run in runs:
            if run.record.created < newest.get(run.record.name, ""):
                self._store_as_newest(run)

    def _store_as_newest(self, run: Result) -> Result:
        run = evolve(run, record=evolve(run.record, created=now()))
        self.store.save(run)
        return run
