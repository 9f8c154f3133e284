"""The triangle of a QR decomposition, and which columns it shows to be aliased, as R's ``qr`` does."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.threads import Progress, row_blocks

# Gives some rows of a matrix, transposed.
Block: TypeAlias = Callable[[slice], Floats]

ALIASED = 1e-7
_CELLS_PER_QR = 65_536
# Cross-products square the condition number. Above this share, that costs at most four digits.
_SAFE_SHARE = 1e-4


def triangle_by_blocks(block: Block, n_rows: int, n_columns: int, first: int = 0) -> Floats:
    """R of the QR of the rows from ``first`` on, with any signs."""
    triangle, blocks = (
        np.empty((0, n_columns)),
        row_blocks(n_rows - first, max(_CELLS_PER_QR // n_columns, 4 * n_columns)),
    )
    with Progress("QR decomposition", len(blocks)) as progress:
        for done, (start, end) in enumerate(blocks):
            progress.show(done)
            triangle = np.linalg.qr(np.hstack([triangle.T, block(slice(first + start, first + end))]).T, mode="r")
    return triangle


def signed_triangle(block: Block, n_rows: int, n_columns: int, products: Callable[[], Floats] | None = None) -> Floats:
    """R of the QR, with the signs that Householder's method gives it.

    Those depend on the first ``n_columns`` rows alone, so any triangle of the others can stand in for them.
    ``products`` gives the others' cross-products, which is far quicker where it is safe.
    """
    if n_rows <= max(3 * n_columns, 100):
        return np.linalg.qr(block(slice(n_rows)).T, mode="r")
    if products is not None and is_well_conditioned(found := products(), _SAFE_SHARE):
        others = np.linalg.cholesky(found).T
    else:
        others = triangle_by_blocks(block, n_rows, n_columns, first=n_columns)
    return np.linalg.qr(np.vstack([block(slice(n_columns)).T, others]), mode="r")


def is_well_conditioned(products: Floats, least_share: float = 1e-8) -> bool:
    """Whether, by their cross-products, each column keeps that share of its square beside all the others.

    Beside only those before it, two small shares in a row could magnify rounding enough to hide an exact dependency.
    """
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(products))
    except np.linalg.LinAlgError:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        return bool((np.vecdot(inverse.T, inverse.T) * products.diagonal() * least_share < 1).all())


def is_aliased(triangles: Floats) -> Bools:
    """For each of a stack of QR triangles, whether ``aliased_columns`` would find any."""
    lengths = np.linalg.norm(triangles, axis=1)
    return np.asarray((np.abs(triangles.diagonal(axis1=1, axis2=2)) <= ALIASED * lengths).any(axis=1))


def aliased_columns(triangle: Floats) -> Ints:
    """The positions of the columns that are, to R's tolerance, combinations of those before them."""
    kept = reduce_left_to_right(np.pad(triangle, [(0, 0), (0, 1)]), ALIASED)
    return np.setdiff1d(np.arange(triangle.shape[1]), kept)


def reduce_left_to_right(triangle: Floats, tolerance: float) -> Ints:
    """Return the columns that are not aliased, and reflect the rows so that those columns are triangular.

    The last column is the response, which is reflected but never judged.
    """
    norms, kept = np.hypot.reduce(triangle, axis=0, initial=0.0), list[int]()
    for j in range(triangle.shape[1] - 1):
        rest = triangle[len(kept) : j + 1, j:]
        left = np.hypot.reduce(rest[:, 0], initial=0.0)
        if left == 0 or left < tolerance * norms[j]:
            continue
        if len(rest) > 1:
            normal = rest[:, 0] / np.copysign(left, rest[0, 0])
            normal[0] += 1
            rest -= np.outer(normal / normal[0], normal @ rest)
            rest[1:, 0] = 0
        kept.append(j)
    return np.array(kept, dtype=np.int64)
