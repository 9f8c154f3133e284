"""The weighted least squares of one iteration: by the normal equations while that is safe, and else by QR.

As in R, a column is aliased if the columns to its left leave less than ``tolerance`` of its norm.
"""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.glm.family import Family, Response
from pyr_ch6.algorithms.glm.predictors import Pass, Predictors, per_row
from pyr_ch6.algorithms.glm.sweep import ROOT, WORKING_RESIDUAL
from pyr_ch6.algorithms.triangles import reduce_left_to_right, triangle_by_blocks
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.columns import written_out

# The normal equations lose about as many digits as the variance inflation factors have in their sum.
_MOST_INFLATION, _HARMLESS_INFLATION = 1e6, 1e3
_SUSPECT_PIVOT = 1e-10


class NonFiniteError(ArithmeticError):
    """A predictor, or its product with a weight, is not a finite number."""


class Solution(NamedTuple):
    """``coefficients`` is 0 where aliased.

    Parameters
    ----------
    kept
        The positions of the other columns.
    whitening : shape (rank, rank)
        Times its transpose, it is the inverse of their weighted cross-products.
    fall
        By how much the step should lower the deviance, if that is known.
    is_precise
        Whether solving again would correct nothing that matters.
    """

    coefficients: Floats
    kept: Ints
    whitening: Floats
    fall: float = np.inf
    is_precise: bool = True


class LeastSquares:
    """Solves the iterations of one fit. ``dependencies`` holds, per aliased column, a combination that is zero."""

    def __init__(self, x: Predictors, family: Family, response: Response, tolerance: float) -> None:
        self.x, self.family, self.response, self.tolerance = x, family, response, tolerance
        self.kept: Ints = np.arange(len(x))
        self.dependencies: Floats = np.empty((0, len(x)))
        self.needs_qr = self._is_wide = len(x) > response.n_counted
        # Proved at the start, these stay aliased. Once a column's weights all but vanish, rounding could hide that.
        self._exact: dict[int, Floats] = {}

    def solve(self, at: Pass, coefficients: Floats | None) -> Solution:
        """Given the pass's ``coefficients``, solve for their change, so that rounding errors correct themselves."""
        with np.errstate(all="ignore"):
            solution = None if self.needs_qr else self._by_cholesky(at, coefficients)
            if solution is None and not self.needs_qr and coefficients is None and self._drop_exact_dependencies(at):
                solution = self._by_cholesky(at, None)
            self.needs_qr = solution is None
            if solution is None:
                solution = self._by_qr(at.eta)
                if coefficients is None and len(self.dependencies) and not self._is_wide:
                    self._exact |= self._proved(at.eta, self.kept, self.dependencies)
            return solution

    def _by_cholesky(self, at: Pass, coefficients: Floats | None) -> Solution | None:
        from scipy.linalg import lapack

        assert at.products is not None
        kept, n_columns = self.kept, len(self.x)
        products = at.products[:-1, :-1] if len(kept) == n_columns else at.products[np.ix_(kept, kept)]
        upper, failure = lapack.dpotrf(products)
        if failure or not np.isfinite(at.products[-1, :-1]).all():
            return None
        whitening: Floats = lapack.dtrtri(upper)[0]
        inflation = products.diagonal() @ np.vecdot(whitening, whitening)
        # Centring hides how small a share of a column is left, which R's rule for aliasing looks at.
        least_left = max(100 * self.tolerance, 1e-7) * self._uncentred_norms(at.products).take(kept)
        if not (inflation < _MOST_INFLATION and (upper.diagonal() > least_left).all()):
            return None
        effects = at.products[-1].take(kept) @ whitening
        whitening[0] -= self.x.centres.take(kept) @ whitening
        solved = np.zeros(n_columns) if coefficients is None else coefficients.copy()
        solved[kept] += whitening @ effects
        fall = np.inf if coefficients is None else effects @ effects
        return Solution(solved, kept, whitening, fall, inflation < _HARMLESS_INFLATION)

    def _uncentred_norms(self, products: Floats) -> Floats:
        centres = self.x.centres
        squares = products.diagonal()[:-1] + centres * (2 * products[0, :-1] + centres * products[0, 0])
        return np.asarray(np.sqrt(squares))

    def _drop_exact_dependencies(self, at: Pass) -> bool:
        """The normal equations can only suspect a dependency. A pass over the rows proves it, faster than QR would."""
        assert at.products is not None
        if not np.isfinite(at.products).all():
            return False
        kept, combinations = _suspected_dependencies(at.products[:-1, :-1])
        if not len(kept) or not len(combinations):
            return False
        combinations[:, 0] -= combinations @ self.x.centres
        proved = self._proved(at.eta, kept, combinations)
        if len(proved) < len(combinations):
            return False
        self.kept, self.dependencies, self._exact = kept, combinations, proved
        return True

    def _proved(self, eta: Floats, kept: Ints, combinations: Floats) -> dict[int, Floats]:
        """By column that is not kept: its combination, if that is zero with a wide margin."""
        proved: dict[int, Floats] = {}
        root = per_row(self.family, self.response, eta, ROOT)[0]
        for j, combination in zip(np.setdiff1d(np.arange(len(self.x)), kept).tolist(), combinations, strict=True):
            column = root * written_out(self.x.columns.sources[j])
            limit = self.tolerance / 100 * np.linalg.norm(column)
            if not column.any() or np.linalg.norm(root * self.x.times(combination)) < limit:
                proved[j] = combination
        return proved

    def _by_qr(self, eta: Floats) -> Solution:
        from scipy.linalg import solve_triangular

        x, offset = self.x, self.response.offset
        root, target = per_row(self.family, self.response, eta, ROOT, WORKING_RESIDUAL)
        target += eta if offset is None else eta - offset
        triangle = triangle_by_blocks(
            lambda rows: np.vstack([x.block(rows), target[rows]]) * root[rows], x.n_rows, len(x) + 1
        )
        if not np.isfinite(triangle).all():
            raise NonFiniteError
        triangle[:, list(self._exact)] = 0
        self.kept = kept = reduce_left_to_right(triangle, self.tolerance)
        aliased, top = np.setdiff1d(np.arange(len(x)), kept), triangle[: len(kept)]
        solved = solve_triangular(top[:, kept], np.column_stack([top[:, -1], top[:, aliased], np.eye(len(kept))]))
        coefficients, self.dependencies = np.zeros(len(x)), np.zeros((len(aliased), len(x)))
        coefficients[kept], self.dependencies[:, kept] = solved[:, 0], -solved[:, 1 : 1 + len(aliased)].T
        self.dependencies[np.arange(len(aliased)), aliased] = 1
        for j, combination in self._exact.items():
            self.dependencies[aliased.searchsorted(j)] = combination
        return Solution(coefficients, kept, solved[:, 1 + len(aliased) :])


def _suspected_dependencies(products: Floats) -> tuple[Ints, Floats]:
    """Cholesky's method, skipping each column that the earlier ones all but explain."""
    n_columns, kept, combinations = len(products), list[int](), []
    whitening = np.zeros_like(products)
    for j in range(n_columns):
        earlier = whitening[: len(kept), :j]
        effects = earlier @ products[j, :j]
        combination = np.zeros(n_columns)
        combination[:j], combination[j] = -effects @ earlier, 1
        left = products[j, j] - effects @ effects
        if left > _SUSPECT_PIVOT * products[j, j]:
            whitening[len(kept)] = combination / np.sqrt(left)
            kept.append(j)
        else:
            combinations.append(combination)
    return np.array(kept, dtype=np.int64), np.array(combinations)
