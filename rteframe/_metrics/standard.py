from rteframe._metrics.released import MAIN_METRIC, RELEASED, rteframe_metrics

STANDARD = RELEASED
__all__ = ["MAIN_METRIC", "STANDARD", "rteframe_metrics"]
