import numpy as np
import pytest
from sklearn.svm import SVC

from rteframe_builtin.deciders.libsvm import solve


@pytest.mark.parametrize("kernel", [{"kernel": "precomputed"}, {"kernel": "rbf", "gamma": 0.5}])
def test_the_private_binding_gives_what_svc_gives_to_the_last_bit(capfd, kernel):
    random = np.random.default_rng(0)
    points = random.uniform(-1, 1, (60, 3))
    labels = points[:, 0] + random.normal(0, 0.3, 60) > 0
    values = points @ points.T if kernel["kernel"] == "precomputed" else points
    ours = solve(values, labels, 4.0, **kernel)
    theirs = SVC(C=4.0, **kernel).fit(values, labels)
    assert np.array_equal(ours.support_rows, theirs.support_)
    assert np.array_equal(ours.multipliers, theirs.dual_coef_[0])
    assert ours.intercept == theirs.intercept_[0]
    assert not capfd.readouterr().out
