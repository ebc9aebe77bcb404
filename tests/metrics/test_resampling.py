import numpy as np
import pytest

from rteframe._metrics.resampling import DRAWS, SEED, random_half_sums


@pytest.mark.parametrize("sizes", [[1] * 20, [1, 7, 2, 60, 1, 33], [61, 2]])
def test_shared_uniforms_give_numpys_own_binomial_draws(sizes):
    kinds = np.arange(len(sizes) * 2.0).reshape(-1, 2) ** 2
    expected = np.random.default_rng(SEED).binomial(sizes, 0.5, (DRAWS, len(sizes))) @ kinds
    drawn = np.concatenate(list(random_half_sums(np.repeat(kinds, sizes, axis=0))))
    assert np.array_equal(drawn, expected)
