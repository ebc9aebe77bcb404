# SHIM
from rteframe._data.decisions import Decisions
from rteframe._metrics.figures import Figures, standard_figures


def overall(decisions: Decisions) -> Figures:
    return standard_figures(decisions).overall


def by_group(decisions: Decisions) -> dict[str, Figures]:
    return standard_figures(decisions).by_group


def without_undefined(figures: Figures, counts: object) -> Figures:
    return dict(figures)
