"""What becomes of `--metric`: a system tunes it, or the user learns why it does not."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import listing, warn
from rteframe._metrics.tuning import why_never_tuned
from rteframe._systems.deciders import can_tune, threshold_setter
from rteframe._systems.pipeline import Pipeline

_RANK_BY_IT = "Leave out --metric. To rank by it, give it to leaderboard, compare or sweep."
_CHANGE_DECIDER = "Leave out --metric, or use --decider threshold or --decider logistic."


def check_tuned(pipeline: Pipeline, metric: Any, context: Context) -> None:
    """Refuse a metric that would change nothing."""
    if metric is None:
        return
    reason = _why_untuned(pipeline, metric, context)
    if reason is not None:
        no_decider_would = pipeline.factory.metric is None
        way_out = _RANK_BY_IT if no_decider_would else _CHANGE_DECIDER
        raise InputError(f"--metric {context.metrics.find(metric).name} cannot be tuned, as {reason}. {way_out}")


def report_untuned(pipelines: Iterable[Pipeline], metric: Any, context: Context) -> None:
    """In a sweep the metric also ranks the board, so a system that cannot tune it runs as it is, and is named."""
    if metric is None:
        return
    names_by_reason: dict[str | None, list[str]] = defaultdict(list)
    for pipeline in pipelines:
        names_by_reason[_why_untuned(pipeline, metric, context)].append(pipeline.name)
    tuned = names_by_reason.pop(None, [])
    if not names_by_reason:
        return
    sentences = [f"--metric {context.metrics.find(metric).name} ranks the leaderboard."]
    if tuned:
        sentences.append(f"It is tuned in {listing(tuned)}.")
    for reason, names in names_by_reason.items():
        sentences.append(f"It is not tuned in {listing(names)}, as {reason}.")
    warn(" ".join(sentences))


def _why_untuned(pipeline: Pipeline, metric: Any, context: Context) -> str | None:
    reason = why_never_tuned(context.metrics.find(metric), pipeline.factory.classes)
    if reason is not None:
        return reason
    part = threshold_setter(pipeline.decider, pipeline.scorers)
    if "metric" not in part.entry.tags.receives:
        return f"{part.name} takes no metric"
    if not can_tune(part):
        return f"the options of {part.label} leave nothing to tune"
    if part.values.get("metric") != pipeline.factory.metric:
        return f"{part.label} names another metric"
    return None
