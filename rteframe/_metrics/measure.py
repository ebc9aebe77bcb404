# SHIM
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.summed import SummedMetric as Summed

__all__ = ["BoundMetric", "Summed"]
