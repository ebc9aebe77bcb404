# SHIM
from rteframe._metrics.figures import Figures
from rteframe._metrics.standard import MAIN_METRIC, STANDARD, rteframe_metrics

RELEASED = COUNTED = STANDARD
__all__ = ["COUNTED", "MAIN_METRIC", "RELEASED", "Figures", "rteframe_metrics"]
