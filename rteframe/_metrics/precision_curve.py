# SHIM
from rteframe._metrics.average_precision import precision_recall
from rteframe._metrics.chance import standard_errors_above_chance

__all__ = ["precision_recall", "standard_errors_above_chance"]
