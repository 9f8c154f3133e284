"""The spread within groups, pooled, and the map that makes it the identity."""

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.algorithms.discriminant.groups import Groups, residual_products, residual_triangle, residuals
from pyr_ch6.runtime.arrays import Floats

# Eigenvalues of cross-products are known to this share of the largest, so that one above the safe share has ten digits.
_NOISE, _SAFE_SHARE = 1e-14, 1e-5
# With fewer columns, an SVD costs nothing to speak of.
_MANY_COLUMNS = 32


class WithinGroups:
    """``spreads`` are the residuals' standard deviations."""

    def __init__(self, x: CodedColumns, groups: Groups) -> None:
        self._x, self._groups, rows = x, groups, np.arange(x.n_rows)
        self._products: Floats | None = None
        # The residuals, or a triangle with their cross-products.
        self._root: Floats | None = None
        if x.n_rows > len(x) >= _MANY_COLUMNS:
            self._products = residual_products(x, groups, rows)
            squares = np.maximum(self._products.diagonal(), 0)
        else:
            self._root = residuals(x, groups, rows).T if len(x) >= _MANY_COLUMNS else residual_triangle(x, groups, rows)
            squares = np.vecdot(self._root.T, self._root.T)
        self.spreads = np.sqrt(squares / (x.n_rows - 1))

    def whitening(self, divisor: int, tol: float) -> Floats:
        """The map that makes the pooled covariance the identity, without the directions whose spread is below ``tol``.

        Its columns go by falling spread, which gives the discriminants R's signs.
        """
        units = self.spreads * np.sqrt(divisor)
        sizes, directions = self._by_squares(units, tol) or self._by_svd(units, tol)
        directions /= self.spreads
        directions /= sizes[:, np.newaxis]
        return directions.T

    def _by_squares(self, units: Floats, tol: float) -> tuple[Floats, Floats] | None:
        if self._products is not None:
            return _plain_eigen(self._products / units / units[:, np.newaxis], tol)
        if self._root is None or len(units) < _MANY_COLUMNS:
            return None
        root = self._root / units
        found = _plain_eigen(root @ root.T, tol)
        return found and (found[0], (found[1] / found[0][:, np.newaxis]) @ root)

    def _by_svd(self, units: Floats, tol: float) -> tuple[Floats, Floats]:
        root = residual_triangle(self._x, self._groups, np.arange(self._x.n_rows)) if self._root is None else self._root
        _, sizes, directions = np.linalg.svd(root / units, full_matrices=False)
        return sizes[sizes > tol], directions[sizes > tol]


def _plain_eigen(products: Floats, tol: float) -> tuple[Floats, Floats] | None:
    """The singular values above ``tol`` and their vectors, by row; None unless squaring leaves no doubt of them."""
    squares, vectors = np.linalg.eigh(products)
    kept = squares > max(_SAFE_SHARE * squares[-1], 2 * tol**2)
    # A single direction's own sign, which only an SVD gives as R's does, becomes that of its discriminant.
    if (squares[~kept] + _NOISE * squares[-1] > tol**2 / 2).any() or np.count_nonzero(kept) < 2:
        return None
    order = np.flatnonzero(kept)[::-1]
    return np.sqrt(squares[order]), vectors.T[order]
