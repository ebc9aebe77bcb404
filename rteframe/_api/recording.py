"""Working out a run's record from its system, its data and its decisions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from rteframe._api.rerunning import rerun_of
from rteframe._base.arrays import sum_by
from rteframe._base.hashing import digest
from rteframe._base.inputs import current_inputs
from rteframe._base.messages import logger
from rteframe._data.classes import ENTAILMENT
from rteframe._data.decisions import Decisions
from rteframe._data.side_summary import SideSummary
from rteframe._data.training import training_recipe
from rteframe._data.trial import Trial
from rteframe._metrics.answers import Answers
from rteframe._metrics.chance import standard_errors_above_chance
from rteframe._metrics.figures import baseline_figures, standard_figures
from rteframe._metrics.intervals import exact_interval
from rteframe._metrics.standard import STANDARD
from rteframe._parts.part import Part
from rteframe._store.record import GroupSize, PrefittedSystem, Recipe, Record
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.pipeline import Pipeline
from rteframe._version import __version__

_CLEARLY_BELOW_CHANCE = -3
_BELOW_CHANCE = (
    "{system} is clearly below chance. On adversarial data, which is built to mislead, that is to be expected. "
    "On other data the labels may be reversed: check them with `rteframe data show`, and the reader's "
    "positive= option. A higher score must mean entailment."
)


def run_id(signature: str, given_name: str | None = None) -> str:
    """A name that the user gave is part of the id, so that one system can be entered under two."""
    if given_name is None:
        return digest(signature)[:12]
    return digest(signature, given_name)[:12]


@frozen(kw_only=True)
class SystemFacts:
    """What a record says of its system. `Record` describes the fields."""

    id: str
    name: str
    name_is_given: bool
    signature: str
    system_key: str
    own_code: tuple[str, ...] = ()
    settings: dict[str, str] = field(factory=dict)
    recipe: Recipe | None = None

    @classmethod
    def of(cls, pipeline: Pipeline, trial: Trial, fitted: FittedSystem | None = None) -> SystemFacts:
        """Describe the system. Call this before fitting, which can change an object that was passed in.

        `fitted` is given where the run only tests a system that was fitted before.
        """
        described = pipeline.signature
        own_code = _own_code(pipeline)
        if fitted:
            described += f"|fitted={fitted.state_hash}"
            own_code.add(fitted.state_hash)
        signature = trial.signature(described)
        settings = dict(pipeline.settings)
        if trial.folds_answers:  # It shares a table with two-way systems of its name.
            settings["classes"] = "3"
        return cls(
            id=run_id(signature, pipeline.name if pipeline.name_is_given else None),
            name=pipeline.name,
            name_is_given=pipeline.name_is_given,
            signature=signature,
            system_key=system_key(pipeline, fitted),
            own_code=tuple(sorted(own_code)),
            settings=settings,
            recipe=_recipe(pipeline, trial, fitted),
        )


@frozen(kw_only=True)
class RunCost:
    """What a run took. `Record` describes the fields."""

    seconds: float
    usage: dict[str, float]
    from_cache: int
    untimed_scores: int
    failed_in_training: int = 0
    fold_deciders: list[dict[str, Any]] = field(factory=list)


def system_key(pipeline: Pipeline, fitted: FittedSystem | None = None) -> str:
    """A hash of what the system's signature says, apart from its seeds."""
    members: list[Any] = [_without_seed(member) for member in pipeline.members]
    members += sorted(set(pipeline.system.without))
    return digest(members, pipeline.factory.language, fitted.state_hash if fitted else None)


def _without_seed(part: Part) -> list[Any]:
    identity = part.identity
    options = {name: repr(value) for name, value in _own_options(part).items() if name != "seed"}
    helpers = [member.name for member in part.family()]
    plugins = sorted(plugin.signature() for plugin in identity.plugins)
    hashes = [identity.code_hash, identity.files_hash, identity.resource]
    return [part.entry.kind, helpers, options, hashes, plugins, sorted(identity.versions)]


def _own_options(part: Part) -> dict[str, Any]:
    """A part's options, except those that are parts themselves."""
    options = part.identity.options
    return {name: value for name, value in options.items() if name != "expander" and name not in part.inner_scorers}


def _own_code(pipeline: Pipeline) -> set[str]:
    """The hashes of the user's plugins, of parts that were passed in, and of files and objects given as options."""
    hashes: set[str] = set()
    for part in pipeline.members:
        hashes.update(plugin.source_hash for plugin in part.identity.plugins if not plugin.built_in)
        hashes.update(_hashes_among(_own_options(part).values()))
        if part.identity.code_hash:
            hashes.add(part.identity.code_hash)
    return hashes


def _hashes_among(values: Iterable[Any]) -> list[str]:
    hashes = []
    for value in values:
        if isinstance(value, list):
            hashes += _hashes_among(value)
        elif isinstance(value, str) and value.startswith("#"):
            hashes.append(value.removeprefix("#"))
    return hashes


def _recipe(pipeline: Pipeline, trial: Trial, fitted: FittedSystem | None) -> Recipe:
    saved = None
    if fitted:
        folder = fitted.origin.folder
        saved = PrefittedSystem(str(folder) if folder else None, fitted.state_hash)
    metric = trial.factory.metric
    return Recipe(
        system=pipeline.recipe(),
        data=training_recipe(trial.data, trial.factory, trial.train),
        stamps=[member.identity.stamp for member in pipeline.members],
        data_hash=None if trial.train is None else trial.train.identity,
        metric=None if metric is None else str(metric),
        saved=saved,
        rerun=None if fitted else rerun_of(pipeline, trial),
    )


def record_of_system(
    system: SystemFacts,
    trial: Trial,
    decisions: Decisions,
    cost: RunCost,
    *,
    decider: dict[str, Any],
    retrieved: bool,
    notes: Sequence[str],
    warnings: Sequence[str],
) -> Record:
    """Measure a system's decisions, and make the run's record.

    `decider` is the decider's summary, and `retrieved` says whether a retriever chose the pairs.
    """
    return evolve(
        _record(system, trial, decisions, notes, warnings),
        retriever=_retrieved_shares(decisions) if retrieved else None,
        features=list(decisions.columns),
        decider=decider,
        fold_deciders=cost.fold_deciders,
        precision_interval=precision_interval(decisions) if "target_precision" in decider else None,
        seconds=cost.seconds,
        from_cache=cost.from_cache,
        untimed_scores=cost.untimed_scores,
        usage=cost.usage,
        failed_in_training=cost.failed_in_training,
    )


def record_of_import(
    name: str,
    trial: Trial,
    decisions: Decisions,
    *,
    threshold: float | None,
    source_note: str,
    notes: Sequence[str],
    warnings: Sequence[str],
) -> Record:
    """`source_note` says where the predictions came from, and goes before the other `notes`."""
    arrays: list[Any] = [decisions.positions, decisions.confidences, decisions.says_yes]
    if decisions.side.classes == 3:
        arrays.append(decisions.predicted_class)
    # Two systems may agree on every pair, so the name is part of what was imported.
    content = digest(name, decisions.ranked, *(array.tobytes() for array in arrays))
    signature = trial.signature(f"imported={content}")
    system = SystemFacts(
        id=run_id(signature), name=name, name_is_given=True, signature=signature, system_key=digest("")
    )
    return evolve(
        _record(system, trial, decisions, [source_note, *notes], warnings),
        decider={} if threshold is None else {"threshold": threshold},
        source_note=source_note,
    )


def _record(
    system: SystemFacts, trial: Trial, decisions: Decisions, notes: Sequence[str], warnings: Sequence[str]
) -> Record:
    """The facts that every run has."""
    test = SideSummary.of(trial.test)
    train = trial.trained_on if trial.train is None else SideSummary.of(trial.train)
    majority = ENTAILMENT if trial.test.task == "search" else _commonest_class(train or test, trial.test.classes)
    baseline, group_baselines = baseline_figures(decisions, majority)
    figures = standard_figures(decisions)
    warnings = [*warnings, *_warn_if_below_chance(system.name, decisions)]
    return Record(
        id=system.id,
        name=system.name,
        signature=system.signature,
        release=__version__,
        name_is_given=system.name_is_given,
        system_key=system.system_key,
        own_code=system.own_code,
        settings=system.settings,
        recipe=system.recipe,
        table=trial.table,
        task=trial.test.task,
        protocol=trial.protocol,
        cv=trial.data.cv,
        seed=trial.factory.seed,
        classes=trial.test.classes,
        folded=trial.folds_answers,
        limit=trial.data.limit,
        train_limit=trial.data.train_limit,
        unit=trial.test.unit_column,
        benchmark=trial.benchmark,
        train=train,
        test=test,
        inputs=current_inputs(),
        metrics=figures.overall,
        groups=figures.by_group,
        group_sizes=_group_sizes(decisions, group_baselines),
        ranked=decisions.ranked,
        has_ranking=decisions.has_ranking,
        majority=majority,
        baseline=baseline,
        failed=decisions.failed,
        notes=[*trial.notes, *notes],
        warnings=list(dict.fromkeys(warnings)),
    )


def _commonest_class(side: SideSummary, classes: int) -> int:
    contradictions = (side.contradiction or 0) if classes == 3 else 0
    return int(np.argmax([side.positive, side.pairs - side.positive - contradictions, contradictions]))


def _group_sizes(decisions: Decisions, baselines: dict[str, float]) -> dict[str, GroupSize]:
    """A group with no labelled pair is left out."""
    side = decisions.side
    counts = sum_by(side.layout.hypotheses.group, decisions.counts).tolist()
    sizes = {}
    for group, (hits, false_alarms, misses, rejections) in zip(side.groups, counts, strict=True):
        pairs = hits + false_alarms + misses + rejections
        if pairs:
            sizes[group] = GroupSize(pairs, hits + misses, baselines[group])
    return sizes


def _warn_if_below_chance(name: str, decisions: Decisions) -> list[str]:
    """Tell the user now, and give the warning to store. That one names no system, as a board says whose it is."""
    if not standard_errors_above_chance(decisions) < _CLEARLY_BELOW_CHANCE:
        return []
    logger.warning("%s", _BELOW_CHANCE.format(system=name))
    return [_BELOW_CHANCE.format(system="The system")]


def _retrieved_shares(decisions: Decisions) -> dict[str, float]:
    """The shares of the entailed pairs, and of all pairs, that the retriever kept."""
    test = decisions.side
    kept = test.gold_class_at(decisions.asked)
    entailed = int((kept == ENTAILMENT).sum())
    return {"recall": entailed / max(test.positive, 1), "kept": len(kept) / len(test)}


def precision_interval(decisions: Decisions) -> list[float] | None:
    """The exact interval over pairs. Where pairs are related, it is widened to the interval over their clusters."""
    hits, false_alarms, _, _ = decisions.counts.sum(axis=0).tolist()
    if hits + false_alarms == 0:
        return None
    low, high = exact_interval(hits, hits + false_alarms)
    answers = Answers.of(decisions, confidences=False)
    if answers.cluster_count < answers.pairs:
        over_clusters = STANDARD["precision"].estimate(answers).interval
        if over_clusters:
            return [min(low, over_clusters[0]), max(high, over_clusters[1])]
    return [low, high]
