from rteframe._metrics.precision_curve import standard_errors_above_chance

__all__ = ["standard_errors_above_chance"]
