import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from rteframe_builtin.deciders.interior_point import solve_by_interior_point


@pytest.mark.parametrize("c", [0.5, 8, 512])
def test_the_decision_values_are_those_of_scikit_learn(c):
    random = np.random.default_rng(0)
    values = random.uniform(-1, 1, (80, 2))
    labels = values[:, 0] + random.normal(0, 0.6, 80) > 0.3
    kernel = rbf_kernel(values, gamma=2)
    expected = SVC(C=c, kernel="precomputed", tol=1e-6).fit(kernel, labels).decision_function(kernel)
    assert solve_by_interior_point(kernel, labels, c).margins(kernel) == pytest.approx(expected, abs=0.01)
