from rteframe._metrics.bound_metric import Summed

SummedMetric = Summed
