from rteframe._metrics.precision_curve import precision_recall

__all__ = ["precision_recall"]
