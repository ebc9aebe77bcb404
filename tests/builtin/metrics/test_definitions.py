import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from tests.metrics.answers import estimate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
# Few values, so that ties and one-class cases are common.
CONFIDENCES = st.sampled_from([0, 0.1, 0.15, 0.3, 0.5, 0.7, 0.95, 1])


def rows(classes):
    label = st.integers(0, classes - 1)
    return st.lists(st.tuples(label, label, CONFIDENCES, st.integers(1, 3)), min_size=1, max_size=12)


def plain_ece(gold, confidence):
    bins = np.digitize(confidence, np.arange(1, 10) / 10)
    return sum(abs(gold[bins == b].mean() - confidence[bins == b].mean()) * (bins == b).mean() for b in set(bins))


@settings(max_examples=50)
@given(rows(2) | rows(3))
def test_every_built_in_metric_equals_scikit_learns(given_rows):
    *weighted, weight = map(np.array, zip(*given_rows, strict=True))
    gold, said, confidence = (np.repeat(column, weight) for column in weighted)
    entailed, yes = gold == 0, said == 0
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        entailed, yes, average="binary", zero_division=np.nan
    )
    theirs = {
        "accuracy": metrics.accuracy_score(gold, said),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "average-precision": metrics.average_precision_score(entailed, confidence) if entailed.any() else np.nan,
        "balanced-accuracy": metrics.balanced_accuracy_score(gold, said),
        "macro-f1": metrics.f1_score(gold, said, average="macro"),
        "mcc": metrics.matthews_corrcoef(gold, said),
        "roc-auc": metrics.roc_auc_score(entailed, confidence),
        "brier": metrics.brier_score_loss(entailed.astype(int), confidence, pos_label=1),
        "ece": plain_ece(entailed, confidence),
    }
    ours = {name: estimate(name, *weighted[:2], confidence=weighted[2], weight=weight).value for name in theirs}
    assert ours == {name: None if np.isnan(value) else pytest.approx(value) for name, value in theirs.items()}
