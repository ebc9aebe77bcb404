"""Training a support vector machine by a primal-dual interior-point method, with Mehrotra's corrector.

LIBSVM moves two multipliers at a time, and needs millions of steps where C is large and the classes overlap. This
method needs about 20 whatever C is, but each step factors the kernel matrix.

With multipliers a = C x and signs y, the dual problem is

    minimise x'Hx / 2 - sum(x), where H = C y y' * kernel, subject to y'x = 0 and 0 <= x <= 1.
"""

from typing import Any, NamedTuple

import numpy as np

from rteframe_builtin.arrays import Bools, Floats
from rteframe_builtin.deciders.libsvm import NotConvergedError, Solution

_MOST_STEPS = 50
_TOLERANCE = 1e-6
# A step goes at most this share of the way to the nearest bound.
_STEP_SHARE = 0.99


class _Point(NamedTuple):
    """The variables, or a change in them."""

    # Two rows: x, and 1 - x.
    slacks: Floats
    # The Lagrange multiplier of each slack.
    duals: Floats
    # The Lagrange multiplier of y'x = 0.
    intercept: float

    @property
    def gap(self) -> float:
        return float((self.slacks * self.duals).mean())

    def moved(self, change: "_Point", share: float) -> "_Point":
        """The point after a whole step, or after `share` of the way to the nearest bound if that is less."""
        steepest = -min((change.slacks / self.slacks).min(), (change.duals / self.duals).min())
        length = share / max(steepest, share)
        return _Point(
            slacks=self.slacks + length * change.slacks,
            duals=self.duals + length * change.duals,
            intercept=self.intercept + length * change.intercept,
        )


class _NewtonSystem:
    """The optimality conditions, linearised at a point."""

    def __init__(self, hessian: Floats, signs: Floats, point: _Point) -> None:
        from scipy.linalg import cho_factor

        self._signs = signs
        self._point = point
        self._gradient = hessian @ point.slacks[0] - 1 + point.intercept * signs
        matrix = hessian.copy()
        matrix[np.diag_indices_from(matrix)] += (point.duals / point.slacks).sum(axis=0)
        self._factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
        self._along_signs = self._solve(signs)

    def _solve(self, right_side: Floats) -> Any:
        from scipy.linalg import cho_solve

        return cho_solve(self._factor, right_side, check_finite=False)

    def change(self, products: Floats | float) -> _Point:
        """Newton's step towards the point at which each slack times its dual has the given value."""
        slacks, duals, _ = self._point
        pulls = products / slacks
        free = self._solve(pulls[0] - pulls[1] - self._gradient)
        intercept = self._signs @ (slacks[0] + free) / (self._signs @ self._along_signs)
        step = free - intercept * self._along_signs
        slacks_change = np.stack([step, -step])
        return _Point(slacks_change, pulls - duals - duals * slacks_change / slacks, intercept)


def solve_by_interior_point(kernel: Floats, labels: Bools, c: float) -> Solution:
    """Every row is a support row, though many multipliers are nearly 0. Rounding can keep it from converging."""
    signs = np.where(labels, 1.0, -1.0)
    hessian = c * kernel * np.outer(signs, signs)
    # Each class starts with the same sum of multipliers, so y'x = 0 holds from the start.
    x = np.where(labels, 1 - labels.mean(), labels.mean())
    gradient = hessian @ x - 1
    point = _Point(np.stack([x, 1 - x]), np.maximum([gradient, -gradient], 0) + np.abs(gradient).mean(), 0.0)
    for _ in range(_MOST_STEPS):
        if point.gap < _TOLERANCE:
            return Solution(np.arange(len(labels)), c * signs * point.slacks[0], float(point.intercept))
        try:
            system = _NewtonSystem(hessian, signs, point)
        except np.linalg.LinAlgError as error:
            raise NotConvergedError from error
        predictor = system.change(0.0)
        wanted_gap = point.gap * (point.moved(predictor, 1.0).gap / point.gap) ** 3
        point = point.moved(system.change(wanted_gap - predictor.slacks * predictor.duals), _STEP_SHARE)
    raise NotConvergedError
