"""Old names."""

from typing import Any

from rteframe._data.classes import as_labels
from rteframe._systems.decider_calls import call_decider
from rteframe._systems.scorer_calls import call_scorer as call_scorer
from rteframe._systems.scorer_calls import shape_batch as shape_batch


def decide_checked(part: Any, decider: Any, features: Any, pairs: Any) -> Any:
    confidences, predicted = call_decider(part, decider, features, pairs)
    return confidences, as_labels(predicted, part.classes)
