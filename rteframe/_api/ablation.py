"""Ablation: one system of several scorers, and the same system without each of them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from rteframe._api.evaluation import trial_for
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import collecting_warnings
from rteframe._data.options import Data
from rteframe._parts.factory import Factory
from rteframe._systems.pipeline import assemble
from rteframe._systems.system import System


def ablations(systems: Sequence[System], factory: Factory) -> list[System]:
    """The whole system comes first."""
    if len(systems) != 1:
        raise InputError(f"--ablate takes one system, and these options make {len(systems)}.")
    whole = assemble(systems[0], factory)
    scorers = list(whole.system.scorers)
    if len(scorers) < 2:
        raise InputError("--ablate needs a system with several scorers.")
    name = whole.name.removesuffix(f"/seed={factory.seed}")
    reduced = [
        evolve(whole.system, scorers=scorers[:place] + scorers[place + 1 :], name=f"{name} without {part.label}")
        for place, part in enumerate(whole.scorers)
    ]
    return [systems[0], *reduced]


def refuse_several_training_sets(datasets: Sequence[Data], context: Context, folder: Path | None) -> None:
    """A table has one run to test against, so an ablation on another training set would be tested against that."""
    trainings = defaultdict(set)
    for data in datasets:
        # The sweep itself reports what is wrong with its data.
        with suppress(RteframeError), collecting_warnings(silent=True):
            trial = trial_for(data, context.factory(data=data, folder=folder), learns=False)
            trainings[trial.table].add(trial.train and trial.train.identity)
    if any(len(own) > 1 for own in trainings.values()):
        raise InputError(
            "--ablate takes one training set for each test set. Run one sweep for each --train or --train-limit."
        )
