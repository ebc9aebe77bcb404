from rteframe._metrics.bound_metric import BoundMetric, Summed

__all__ = ["BoundMetric", "Summed"]
