"""Products, inverses, covariances and scaling."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, flag_of, texts_of
from pyr_ch6.rbase.core.coercion import as_mode, cells_of, grid_of, numeric, shaped, sides_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import Vector, is_frame, value, vector, with_nan
from pyr_ch6.rbase.vectors.matrices import col_means, col_sums, t, two_way
from pyr_ch6.rbase.vectors.ordering import rank
from pyr_ch6.rmath.sums import r_mean, r_variance
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "chol", "cor", "cov", "cov2cor", "crossprod", "det", "eigen", "mahalanobis", "matmul", "norm", "scale", "solve",
    "tcrossprod", "var",
]  # fmt: skip


@r_function("%*%", gives="matrix", mode="double")
def matmul(x: Any, y: Any) -> Any:
    """The matrix product. A vector is a row or a column, whichever fits."""
    left, right = numeric(x), numeric(y, "y")
    a, b = grid_of(left), grid_of(right)
    if a.ndim == 1:
        a = a[None, :] if len(a) == len(b) or b.ndim == 1 else a[:, None]
    if b.ndim == 1:
        b = b[:, None] if len(b) == a.shape[1] else b[None, :]
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != len(b):
        raise InputError(
            f"Matrices of {a.shape} and {b.shape} do not conform: the first needs a column for each row of the second."
        )
    sides = [sides_of(side)[axis] if side.is_matrix else None for axis, side in enumerate((left, right))]
    with np.errstate(all="ignore"):
        return value(shaped(a @ b, "double", *sides))


@r_function("crossprod", gives="matrix", mode="double")
def crossprod(x: Any, y: Any = None) -> Any:
    """``t(x) %*% y``."""
    return matmul(t(vector(x)), x if y is None else y)


@r_function("tcrossprod", gives="matrix", mode="double")
def tcrossprod(x: Any, y: Any = None) -> Any:
    """``x %*% t(y)``."""
    return matmul(x, t(vector(x if y is None else y)))


def _square(x: Any) -> tuple[Vector, Floats]:
    read = numeric(two_way(x))
    cells = grid_of(read)
    if cells.shape[0] != cells.shape[1] or not np.isfinite(cells).all():
        raise InputError(f"This needs a square matrix of finite numbers; it got one of {cells.shape}.")
    return read, cells


@r_function("solve", mode="double")
def solve(a: Any, b: Any = None, tol: Any = 2.0**-52) -> Any:
    """The inverse of ``a``, or the solution of ``a %*% x = b``."""
    read, cells = _square(a)
    rows, columns = sides_of(read)
    if np.linalg.cond(cells, 1) * numeric(tol, "tol").data[0] >= 1:
        raise InputError("The matrix is singular, or too nearly so to solve. Look for columns that others determine.")
    if b is None:
        return value(shaped(np.linalg.inv(cells), "double", columns, rows))
    right = numeric(cells_of(b), "b")
    if len(grid_of(right)) != len(cells):
        raise InputError(f"b must have {len(cells)} rows, as a has.")
    found = np.linalg.solve(cells, grid_of(right))
    return value(
        shaped(found, "double", columns, sides_of(right)[1])
        if found.ndim == 2
        else Vector(found, "double", index=columns)
    )


@r_function("det", gives="scalar", mode="double")
def det(x: Any) -> Any:
    """The determinant."""
    return np.float64(np.linalg.det(_square(vector(x))[1]))


def _association(a: Floats, b: Floats, method: str, scaled: bool) -> Floats:
    """Between each column of ``a`` and each of ``b``. A column with NA gives NA."""
    if len(a) < 2:
        return np.full((a.shape[1], b.shape[1]), np.nan)
    if method == "kendall":
        from scipy.stats import kendalltau

        return np.array([[kendalltau(left, right).statistic for right in b.T] for left in a.T])

    def centred(cells: Floats) -> Floats:
        if method == "spearman":
            cells = np.column_stack([rank(column, "keep") for column in cells.T])
        return cells - [r_mean(column) for column in cells.T]

    left = centred(a)
    right = left if b is a else centred(b)
    if not scaled:
        return left.T @ right / (len(a) - 1)
    sizes = [np.sqrt(np.einsum("ij,ij->j", side, side)) for side in (left, right)]
    if not (sizes[0].all() and sizes[1].all()):
        warn("the standard deviation is zero")
    return np.asarray(np.clip(left.T @ right / np.outer(*sizes), -1, 1))


def _pairwise(a: Floats, b: Floats, method: str, scaled: bool) -> Floats:
    found = np.empty((a.shape[1], b.shape[1]))
    for i, j in np.ndindex(found.shape):
        kept = ~(np.isnan(a[:, i]) | np.isnan(b[:, j]))
        found[i, j] = _association(a[kept, i, None], b[kept, j, None], method, scaled)[0, 0]
    return found


def _covariance(x: Any, y: Any, use: Any, method: Any, scaled: bool) -> Any:
    rule = choice_of(use, "use", ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"))
    kind = choice_of(method, "method", ("pearson", "spearman", "kendall")[: 2 + scaled])
    given = [numeric(cells_of(side), "Every column") for side in ([x] if y is None else [x, y])]
    left, right = two_way(given[0]), two_way(given[-1])
    a = grid_of(left)
    b = a if y is None else grid_of(right)
    if len(a) != len(b) or not (y is not None or given[0].is_matrix):
        raise InputError("This needs a matrix, or two values with equally many rows.")
    complete = ~(np.isnan(a).any(axis=1) | np.isnan(b).any(axis=1))
    if (rule == "all.obs" and not complete.all()) or (rule == "complete.obs" and not complete.any()):
        raise InputError(f"There are too many missing values for use = {rule!r}.")
    if rule in ("complete.obs", "na.or.complete"):
        a, b = a[complete], b[complete]
    with np.errstate(all="ignore"):
        found = (_pairwise if rule.startswith("pairwise") and not complete.all() else _association)(a, b, kind, scaled)
    found = with_nan(found, False)
    if scaled and y is None and len(a) > 1:
        np.fill_diagonal(found, np.rint(found.diagonal()) if rule.startswith("pairwise") else 1)
    if not any(side.is_matrix for side in given):
        return np.float64(found[0, 0])
    return value(shaped(found, "double", sides_of(left)[1], sides_of(right)[1]))


@r_function("cor", package="stats", mode="double")
def cor(x: Any, y: Any = None, use: Any = "everything", method: Any = "pearson") -> Any:
    """The correlation of two vectors, or of all pairs of columns."""
    return _covariance(x, y, use, method, scaled=True)


@r_function("cov", package="stats", mode="double")
def cov(x: Any, y: Any = None, use: Any = "everything", method: Any = "pearson") -> Any:
    """The covariance of two vectors, or of all pairs of columns."""
    return _covariance(x, y, use, method, scaled=False)


@r_function("var", package="stats", mode="double")
def var(x: Any, y: Any = None, na_rm: Any = False, use: Any = None) -> Any:
    """The variance, with n - 1; for a matrix or two vectors, the covariance."""
    if y is None and use is None and not is_frame(x) and not (read := vector(x)).is_matrix:
        data = numeric(as_mode(read, "double") if read.mode == "character" else read).data
        with np.errstate(all="ignore"):
            return np.float64(r_variance(data[~np.isnan(data)] if flag_of(na_rm) else data))
    return cov(x, x if y is None else y, use or ("na.or.complete" if flag_of(na_rm) else "everything"))


@r_function("scale", gives="matrix")
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """Centre and scale each column. ``attr`` reads "scaled:center" and "scaled:scale" from the result."""
    read = numeric(two_way(x), "Every column")
    width, attributes = grid_of(read).shape[1], {}

    def root_mean_square(cells: Vector, na_rm: bool) -> Any:
        counts = np.maximum((~np.isnan(grid_of(cells))).sum(axis=0) - 1, 1)
        return np.sqrt(col_sums(cells.holding(cells.data**2, "double"), na_rm) / counts)

    for name, given, estimate, remove in (
        ("center", center, col_means, np.subtract),
        ("scale", scale, root_mean_square, np.divide),
    ):
        with np.errstate(all="ignore"):
            if not is_frame(given) and vector(given).mode == "logical":
                if not flag_of(given, name):
                    continue
                given = estimate(read, True)
            amounts = numeric(cells_of(given), name).data
            if len(amounts) != width:
                raise InputError(f"{name} has {len(amounts)} values, but there are {width} columns.")
            read = replace(read, data=remove(grid_of(read), amounts).ravel(order="F"), mode="double", is_table=False)
        attributes[f"scaled:{name}"] = given
    scaled = Matrix(value(read))
    scaled.attributes = attributes
    return scaled


@r_function("cov2cor", package="stats", gives="matrix", mode="double", r_names={"v": "V"})
def cov2cor(v: Any) -> Any:
    """The correlations of a covariance matrix."""
    read, cells = _square(v)
    return value(shaped(cells / np.sqrt(np.outer(cells.diagonal(), cells.diagonal())), "double", *sides_of(read)))


@r_function("mahalanobis", package="stats", gives="vector", mode="double")
def mahalanobis(x: Any, center: Any, cov: Any, inverted: Any = False) -> Any:
    """Each row's squared distance from a centre, under a covariance."""
    read = numeric(cells_of(x))
    gaps = np.atleast_2d(grid_of(read)) - numeric(center, "center").data
    precision = _square(cov if flag_of(inverted) else solve(cov))[1]
    return value(Vector((gaps @ precision * gaps).sum(axis=1), "double", index=(*sides_of(read), None)[0]))


@r_function("chol", gives="matrix", mode="double")
def chol(x: Any) -> Any:
    """The upper Cholesky factor."""
    read, cells = _square(x)
    try:
        return value(shaped(np.linalg.cholesky(cells.T).T, "double", *sides_of(read)))
    except np.linalg.LinAlgError:
        raise InputError("chol needs a positive definite matrix.") from None


@r_function("eigen", gives="list")
def eigen(x: Any, symmetric: Any = None, only_values: Any = False) -> Any:
    """The ``values``, largest first, and ``vectors`` of a symmetric matrix."""
    from scipy.linalg import eigh

    cells = _square(x)[1]
    if not (np.allclose(cells, cells.T, rtol=1e-13, atol=0) if symmetric is None else flag_of(symmetric)):
        raise InputError("eigen is offered only for symmetric matrices.")
    sizes, axes = eigh(cells, driver="evr")  # R's routine, for R's signs.
    return {"values": sizes[::-1], "vectors": None if flag_of(only_values) else axes[:, ::-1]}


@r_function("norm", gives="scalar", mode="double")
def norm(x: Any, type: Any = "O") -> Any:
    """A matrix norm: one, infinity, Frobenius, maximum modulus or spectral."""
    cells = grid_of(numeric(two_way(x)))
    orders: dict[str, Any] = {"O": 1, "1": 1, "I": np.inf, "F": "fro", "E": "fro", "2": 2, "M": None}
    order = orders[choice_of(texts_of(type)[0][:1].upper(), "type", list(orders))]
    return np.float64(np.abs(cells).max() if order is None else np.linalg.norm(cells, order))
