"""Upgrading what releases 0.1.0 and 0.2.0 stored: runs, saved systems and rows of the score cache.

Old data is upgraded in memory each time it is read, so that no other code has to know its age. Each step is a small
function, and the steps run in the order in which they are written. To change what is stored, raise the format's
number and add a step for the data that came before.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from attrs import define, evolve

from rteframe._base.arrays import Ints, compact, sum_by
from rteframe._base.hashing import digest
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED
from rteframe._data.decisions import Decisions
from rteframe._data.options import Folds
from rteframe._data.side import Side
from rteframe._data.splits import deal_folds, fold_clusters, related_to
from rteframe._parts.entry import FIRST_VERSION
from rteframe._parts.part import Part
from rteframe._parts.plugins import FilePlugin

# Both of those releases wrote format 1.
RUN_FORMAT = 2
SAVED_FORMAT = 2


# Runs


@define(slots=False)
class _OldRun:
    """The content of a `run.json` in format 1, which the steps change in place."""

    record: dict[str, Any]
    _read_decisions: Callable[[], Decisions]

    @cached_property
    def decisions(self) -> Decisions:
        """Unpacking these is slow, so a step asks for them only where the record cannot answer."""
        return self._read_decisions()

    @property
    def system(self) -> str:
        """The system's share of the signature, without seeds. Imported predictions have none."""
        described: str = self.record["signature"].rpartition("|protocol=")[0]
        return "" if described.startswith("imported=") else re.sub(r"\bseed=\d+", "", described)


_RunStep = Callable[[_OldRun], None]
_RUN_STEPS: list[_RunStep] = []


def _run_step(step: _RunStep) -> _RunStep:
    _RUN_STEPS.append(step)
    return step


def upgrade_record(record: dict[str, Any], read_decisions: Callable[[], Decisions]) -> None:
    """Bring the content of a `run.json` up to the current format."""
    if record["format"] < RUN_FORMAT:
        run = _OldRun(record, read_decisions)
        for step in _RUN_STEPS:
            step(run)


@_run_step
def _take_seed_and_release_from_signature(run: _OldRun) -> None:
    rest, _, release = run.record["signature"].rpartition("|rteframe=")
    run.record["seed"] = int(rest.rpartition("|seed=")[2])
    run.record["release"] = release


@_run_step
def _take_system_key_and_own_code_from_signature(run: _OldRun) -> None:
    run.record["system_key"] = digest(run.system)
    # Built-in plugins have the release's own version.
    without_built_in = run.system.replace(f"@{run.record['release']}#", "")
    run.record["own_code"] = sorted(set(re.findall(r"(?:#|fitted=)([0-9a-f]+)", without_built_in)))


@_run_step
def _guess_whether_name_was_given(run: _OldRun) -> None:
    """A default name holds the name of each part that was passed in from Python."""
    passed_in = re.findall(r"(?:^|\|)(?:scorer|decider|retriever)=([\w-]+)(?::[^|#]*)?(?<!=)#", run.system)
    words_of_name = re.split("[/+:]", run.record["name"])
    run.record["name_is_given"] = set(passed_in).isdisjoint(words_of_name)


@_run_step
def _take_folds_from_protocol(run: _OldRun) -> None:
    """The protocol is `test`, `cv:group`, or of the form `cv:5,seed=0`."""
    protocol = run.record["protocol"]
    if protocol == "cv:group":
        run.record["cv"] = "group"
    elif protocol != "test":
        run.record["cv"] = int(protocol.removeprefix("cv:").partition(",")[0])


@_run_step
def _take_limit_from_recipe(run: _OldRun) -> None:
    """Release 0.1.0 had it only there."""
    run.record.setdefault("limit", _training_options(run.record).get("limit"))


def _training_options(record: dict[str, Any]) -> dict[str, Any]:
    recipe = record["recipe"] or {}
    return recipe.get("data") or {}


@_run_step
def _work_out_majority(run: _OldRun) -> None:
    """Release 0.1.0 did not store which answer its baseline gives."""
    counts = run.record["train"] or run.record["test"]
    says_yes = run.record["task"] == "search" or 2 * counts["positive"] >= counts["pairs"]
    run.record.setdefault("majority", ENTAILMENT if says_yes else NOT_ENTAILED)


@_run_step
def _work_out_rerun(run: _OldRun) -> None:
    """An experiment file also needs the test data and the plugin files, which are among the inputs that 0.2.0 stored.

    No release stored a reader that was given for the test side alone. The test set's fingerprint shows its lack.
    """
    record, recipe = run.record, run.record["recipe"]
    if not recipe or recipe.get("saved") or not recipe["system"] or recipe["data"] is None:
        return
    tested = _tested_source(record)
    plugins = [path for path in record.get("inputs", []) if path.endswith(".py")]
    signed_plugins = record["signature"].rpartition("|plugins=")[2].partition("|")[0]
    # An installed plugin has a version in its signature, and a file has none.
    file_hashes = dict(re.findall(r"(?:^|\+)([^+@#]+)#([^+]+)", signed_plugins))
    if tested is None or not file_hashes.keys() <= {Path(path).stem for path in plugins}:
        return
    fingerprints = {"rteframe": record["release"]}
    if recipe["data_hash"]:
        fingerprints["training set"] = recipe["data_hash"][:12]
    fingerprints["test set"] = record["test"]["hash"][:12]
    fingerprints |= {f"plugin {name}": source_hash for name, source_hash in file_hashes.items()}
    recipe["rerun"] = {
        "system": recipe["system"],
        "data": {key: value for key, value in recipe["data"].items() if value is not None} | tested,
        "metric": recipe.get("metric"),
        "plugins": plugins,
        "files": [],
        "folder": None,
        "fingerprints": fingerprints,
    }


def _tested_source(record: dict[str, Any]) -> dict[str, Any] | None:
    """The arguments of a `Data` for the side that was tested, which is named as `rte3 test` or `glue/dev.tsv`."""
    name = record["test"]["name"]
    side, options = ("train", {"cv": record["cv"]}) if "cv" in record else ("test", {})
    known = dict.fromkeys([*record.get("inputs", []), _training_options(record).get("train") or ""])
    files = [path for path in known if Path(path).as_posix().endswith(f"/{name}")]
    if len(files) == 1 and (side == "train" or "inputs" in record):
        return options | {side: files[0]}
    if not files and name.endswith(f" {side}"):
        return options | {"name": name.removesuffix(f" {side}")}
    return None


@_run_step
def _guess_inputs(run: _OldRun) -> None:
    """Release 0.1.0 stored the training file's path, but only the end of the test file's, such as `glue/dev.tsv`.

    So the test file is taken to be at each place where that ending fits, in or above the current folder and the
    training file's folder.
    """
    if "inputs" in run.record:
        return
    folders = [Path.cwd(), *Path.cwd().parents]
    inputs = []
    training_file = _training_options(run.record).get("train")
    if training_file:
        inputs.append(training_file)
        folders += Path(training_file).parents
    inputs += [str(folder / run.record["test"]["name"]) for folder in folders]
    run.record["inputs"] = list(dict.fromkeys(inputs))


@_run_step
def _mark_recipe_without_stamps(run: _OldRun) -> None:
    """Release 0.1.0 had none. `upgrade_stamps` and `upgrade_data_hash` finish this, given today's parts and data."""
    recipe = run.record["recipe"]
    if recipe is not None:
        recipe.setdefault("stamps", [])


@_run_step
def _count_untimed_scores(run: _OldRun) -> None:
    """Release 0.1.0 timed no cached score, and 0.2.0 said only whether all were timed."""
    if not run.record.get("cache_is_timed"):
        run.record["untimed_scores"] = run.record.get("from_cache", 0)


@_run_step
def _sort_out_notes_of_import(run: _OldRun) -> None:
    """An import kept its warnings and its source among its notes."""
    notes = run.record["notes"]
    beginnings = ("The scores and the decisions disagree", "Every decision is right")
    warnings = [note for note in notes if note.startswith(beginnings)]
    run.record["warnings"] = [*run.record.get("warnings", []), *warnings]
    run.record["notes"] = [note for note in notes if note not in warnings]
    run.record["source_note"] = next((note for note in notes if note.startswith("Imported from ")), None)


@_run_step
def _take_ranking_from_average_precision(run: _OldRun) -> None:
    """Average precision was null exactly where there was no ranking. The next step changes that."""
    has_ranking = run.record["metrics"]["average_precision"] is not None
    run.record["has_ranking"] = has_ranking
    run.record["ranked"] = has_ranking or run.record.get("scored_without_ranking", False)


@_run_step
def _make_undefined_figures_null(run: _OldRun) -> None:
    """They were 0."""
    record = run.record
    _set_undefined_to_none(record["metrics"], record["test"]["positive"], _says_yes(run, None))
    for group, figures in record["groups"].items():
        _set_undefined_to_none(figures, record["group_sizes"][group]["positive"], _says_yes(run, group))


def _says_yes(run: _OldRun, group: str | None) -> bool:
    """Whether the run says yes to any labelled pair of a group, or of the whole side."""
    record = run.record
    figures = record["metrics"] if group is None else record["groups"][group]
    size = record["test"] if group is None else record["group_sizes"][group]
    if figures["precision"]:
        return True
    if record.get("classes", 2) == 2:
        # No yes was right, so the right answers are the negatives to which it said no.
        return bool(round(figures["accuracy"] * size["pairs"]) < size["pairs"] - size["positive"])
    side = run.decisions.side
    false_alarms = sum_by(side.layout.hypotheses.group, run.decisions.counts)[:, 1]
    return bool(false_alarms.any() if group is None else false_alarms[side.groups.index(group)])


def _set_undefined_to_none(figures: dict[str, float | None], positives: int, says_yes: bool) -> None:
    is_defined = {
        "precision": says_yes,
        "recall": positives > 0,
        "average_precision": positives > 0,
        "f1": says_yes or positives > 0,
    }
    for key in figures:
        metric = key.removeprefix("macro_topic_").removeprefix("macro_hypothesis_")
        if not is_defined.get(metric, True):
            figures[key] = None


_LEAKING_FOLDS = (
    "An earlier release made its folds, and they split related pairs, which can flatter the figures. Run it again."
)
# A table's id stands for its pairs and its folds, so each table's sentences are unpacked only once.
_LEAKS_BY_TABLE: dict[str, bool] = {}


@_run_step
def _warn_of_folds_that_split_related_pairs(run: _OldRun) -> None:
    """Release 0.1.0 kept only identical texts in one fold, and 0.2.0 did not look at hypotheses."""
    record = run.record
    if record["recipe"] is None or "cv" not in record:
        return
    table = record["table"]
    if table not in _LEAKS_BY_TABLE:
        side = run.decisions.side
        folds = _folds_as_released(side, record["cv"], record["seed"], table)
        _LEAKS_BY_TABLE[table] = any(related_to(side, folds == fold)[folds != fold].any() for fold in np.unique(folds))
    if _LEAKS_BY_TABLE[table]:
        record["folds_leak"] = True
        record["warnings"].append(_LEAKING_FOLDS)


def upgrade_decisions(decisions: Decisions, cv: Folds | None, seed: int, table: str) -> Decisions:
    """Format 1 did not store a run's folds, so they are dealt again by the rule of their release."""
    if cv is None or decisions.folds is not None:
        return decisions
    return evolve(decisions, folds=_folds_as_released(decisions.side, cv, seed, table))


def _folds_as_released(side: Side, cv: Folds, seed: int, table: str) -> Ints:
    every = np.ones(len(side.layout.hypotheses), dtype=bool)
    if side.task == "search":
        clusters = fold_clusters(side, every)
    elif cv == "group":
        clusters = side.layout.hypotheses.group
    elif table == digest(side.digest, f"cv:{cv},seed={seed}")[:12]:
        # 0.1.0 kept only identical texts together. Where 0.2.0 joined more than those, the run had another table.
        clusters = side.layout.texts.sentence
    else:
        clusters = side.layout.same_texts
    clusters = compact(clusters)[1]
    return clusters if cv == "group" else deal_folds(side, clusters, cv, seed, every)


def upgrade_data_hash(data_hash: str | None, stamps: Sequence[Mapping[str, str]], side: Side) -> str | None:
    """The hash of a 0.1.0 run's training side leaves out where documents end. If the rest fits, it gets that too."""
    if not stamps and data_hash == side.identity_without_questions.partition("~")[0]:
        return side.identity_without_questions
    return data_hash


def upgrade_stamps(
    stamps: Sequence[Mapping[str, str]], signature: str, parts: Sequence[Part]
) -> Sequence[Mapping[str, str]]:
    """A run of 0.1.0 has no stamps. It gets today's, altered wherever its signature shows that a part has changed."""
    if stamps:
        return stamps
    upgraded = []
    for part in parts:
        for member in part.family():
            stamp = dict(member.identity.stamp)
            # The signature does not name a decider's helpers.
            if member is part or part.entry.kind != "decider":
                stamp |= dict.fromkeys(_changes_since_first_release(member, signature), "as in 0.1.0")
            upgraded.append(stamp)
    return upgraded


def _changes_since_first_release(part: Part, signature: str) -> list[str]:
    """The facts of a part's stamp that differ from what a run with this signature had."""
    identity = part.identity
    plugin = part.entry.plugin
    if plugin and not plugin.built_in:
        description = identity.description
        if part.normaliser:
            description = description.removesuffix(f"[{part.normaliser.identity.description}]")
        if identity.files_hash:  # That release did not look at files which a plain string names.
            description = description.replace(f"&{identity.files_hash}", "")
        return [] if description in signature and plugin.signature() in signature else ["code or resource"]
    file_hashes = [value for value in identity.options.values() if isinstance(value, str) and value.startswith("#")]
    if not all(mark in signature for mark in [identity.resource, *file_hashes]):
        return ["model or resource"]
    return [] if _is_as_first_released(part) else ["version"]


def _is_as_first_released(part: Part) -> bool:
    return part.entry.built_in and part.identity.version == FIRST_VERSION


# Saved systems

_OWN_STATE = "get_state()"
_StateStep = Callable[[dict[str, Any]], dict[str, Any]]
_STATE_STEPS: dict[tuple[str, str], _StateStep] = {}


def upgrade_saved_system(system: dict[str, Any], arrays: Mapping[str, Any], saved_format: int) -> None:
    """Bring the content of a `system.json` up to the current format, apart from its parts' states."""
    if saved_format < SAVED_FORMAT:
        # A run that tested the system names this hash, so it is taken before the states change.
        values = [value for value in system["states"] if value]
        system["state_hash"] = digest(values, *(array.tobytes() for array in arrays.values()))
        system["has_private_states"] = True


def upgrade_state(system: Mapping[str, Any], part: Part, learned: dict[str, Any]) -> dict[str, Any] | None:
    """What a built-in part learned, under the names that it gives its state today; None where nothing changes.

    Format 1 held the private attributes that `fit` had changed, or else a `get_state()` of unnamed tuples.
    """
    step = _STATE_STEPS.get((part.entry.kind, part.name))
    if step is None or not part.entry.built_in or not system.get("has_private_states"):
        return None
    return {_OWN_STATE: step(learned)}


def _state_step(kind: str, name: str) -> Callable[[_StateStep], _StateStep]:
    def register(step: _StateStep) -> _StateStep:
        _STATE_STEPS[kind, name] = step
        return step

    return register


@_state_step("decider", "threshold")
def _name_threshold_state(old: dict[str, Any]) -> dict[str, Any]:
    return dict(old.get("_summary", {}))


@_state_step("decider", "logistic")
def _name_logistic_state(old: dict[str, Any]) -> dict[str, Any]:
    return {
        "subtasks": old.get("_subtasks", []),
        "features": old["_names"],
        "mean": old["_mean"],
        "scale": old["_scale"],
        "weights": old["_weights"],
        "threshold": old.get("_threshold", 0.5),
    }


@_state_step("decider", "fallback")
def _name_fallback_state(old: dict[str, Any]) -> dict[str, Any]:
    return {"models": {name: _name_logistic_state(model) for name, model in old[_OWN_STATE].items()}}


@_state_step("decider", "svm")
def _name_svm_state(old: dict[str, Any]) -> dict[str, Any]:
    def named(machine: Sequence[Any]) -> dict[str, Any]:
        *fields, summary = machine
        names = ("support_vectors", "multipliers", "intercept", "columns", "middle", "scale", "slope")
        return dict(zip(names, fields, strict=True)) | {
            key: summary[key] for key in ("c", "gamma", "cv_accuracy", "groups")
        }

    state = old[_OWN_STATE]
    return {
        "models": {subtask: [named(each) for each in machines] for subtask, machines in state["models"].items()},
        "training": dict(zip(("values", "labels", "groups"), state["training"], strict=True)),
    }


@_state_step("scorer", "escalate")
def _name_escalate_state(old: dict[str, Any]) -> dict[str, Any]:
    band, first, then = old[_OWN_STATE]
    return {
        "band": {"low": band[0], "high": band[1]},
        "first": {"threshold": first[0], "spread": first[1]},
        "then": {"threshold": then[0], "spread": then[1]},
    }


@_state_step("scorer", "word-pairs")
def _name_word_pairs_state(old: dict[str, Any]) -> dict[str, Any]:
    return {"vocabulary": old.get("_vocabulary", np.empty(0, np.uint64)), "weights": old["_weights"]}


@_state_step("scorer", "per-hypothesis")
def _name_per_hypothesis_state(old: dict[str, Any]) -> dict[str, Any]:
    models = old.get("_models", {})
    return {
        "vocabulary": old.get("_vocabulary", np.empty(0, np.uint64)),
        "idf": old.get("_idf", np.empty(0)),
        "models": {key: {"columns": columns, "weights": weights} for key, (columns, weights) in models.items()},
    }


@_state_step("scorer", "nli")
@_state_step("scorer", "embedding")
def _name_model_state(old: dict[str, Any]) -> dict[str, Any]:
    return {"commits": old[_OWN_STATE]}


# The score cache

_PLUGINS_OF_FIRST_RELEASE = {"builtin": "builtin@0.1.0#0bd8493af660", "neural": "neural@0.1.0#c264f15ed026"}
# No server has a smaller context, so a lower count of tokens is made up.
_SMALLEST_CONTEXT = 256


def upgrade_cache_row(row: Any) -> Any:
    """A row is a list of its columns and its cost. Release 0.1.0 stored only the columns."""
    return row if isinstance(row, list) else [row, {}]


def judged_a_cut_prompt(scorer: Part, cost: Mapping[str, float], text: str) -> bool:
    """Whether a row is one that the judge of 0.2.0 got from a server which read only a part of the text.

    Every word takes at least one token. The judge now checks a lower count with a second call, so a row that took
    one call was never checked.
    """
    if not (scorer.entry.built_in and scorer.entry.name == "llm" and cost.get("calls") == 1):
        return False
    return _SMALLEST_CONTEXT <= cost.get("input_tokens", 0) < len(text.split())


def earlier_scorer_key(scorer: Part) -> str | None:
    """The scorer's share of the keys that 0.1.0 cached its scores under; None where those rows cannot be trusted."""
    # Those keys cover only a pair's two strings.
    if scorer.learns or scorer.context_read:
        return None
    plugins = {_PLUGINS_OF_FIRST_RELEASE["builtin"]}
    for part in scorer.family():
        plugin = part.entry.plugin
        if plugin and _is_as_first_released(part):
            plugins.add(_PLUGINS_OF_FIRST_RELEASE.get(plugin.name, ""))
        elif isinstance(plugin, FilePlugin) and len(plugin.sources) == 1:
            plugins.add(plugin.signature())
        else:
            # The key would not show a change to a file that the plugin imports.
            return None
    return " ".join([scorer.identity.description, scorer.language, *sorted(plugins), "0.1.0 None"])
