from typing import NamedTuple

from rteframe._data.decisions import Decisions
from rteframe._metrics import recorded
from rteframe._metrics.answers import Answers
from rteframe._metrics.metrics import values_by_group
from rteframe._metrics.released import MAIN_METRIC, RELEASED, Figures

__all__ = ["Figures", "baseline_figures", "standard_figures", "values_by_group"]


class RunFigures(NamedTuple):
    overall: Figures
    by_group: dict[str, Figures]


def standard_figures(decisions: Decisions) -> RunFigures:
    return RunFigures(recorded.overall(decisions), recorded.by_group(decisions))


def baseline_figures(decisions: Decisions, answer: int) -> tuple[float, dict[str, float]]:
    metric = RELEASED[MAIN_METRIC[decisions.side.task]]
    answers = Answers.of(decisions, confidences=False).always(answer)
    by_group = values_by_group(metric, decisions, answers)
    return metric.estimate(answers).value or 0.0, {name: value or 0.0 for name, value in by_group.items()}
