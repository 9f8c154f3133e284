"""The BFGS estimate of the inverse Hessian, in strips of eight columns that can be worked on apart."""

from typing import NamedTuple

from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, counting, load, splat, store, where


class InverseHessian(NamedTuple):
    """Vectors are padded with zeros to a whole number of strips.

    Parameters
    ----------
    strips : shape (n_strips, n, WIDTH)
    move, change
        The last step, and what it did to the gradient.
    product
        The matrix times ``change``.
    terms
        The ``agreement`` of the move and the change, and the ``scale`` of the update.
    """

    strips: Floats
    move: Floats
    change: Floats
    product: Floats
    terms: Floats


@inner_kernel
def multiply(matrix: InverseHessian, first: int, end: int, is_new: bool) -> None:
    """Fill some strips' part of ``product``. A new matrix is made the identity first."""
    for strip in range(first, end):
        columns, sums = counting(strip * WIDTH), splat(0.0)
        for j in range(matrix.strips.shape[1]):
            if is_new:
                store(matrix.strips, (strip, j, 0), where(columns == j, 1.0, 0.0))
            sums += load(matrix.strips, (strip, j, 0)) * matrix.change[j]
        store(matrix.product, strip * WIDTH, sums)


@inner_kernel
def update(matrix: InverseHessian, first: int, end: int, gradient: Floats, direction: Floats) -> None:
    """Update some strips, and fill their part of the next direction."""
    strips, move, _, product, terms = matrix
    agreement, scale = terms[0], terms[1]
    for strip in range(first, end):
        columns, sums = counting(strip * WIDTH), splat(0.0)
        moves, products = load(move, strip * WIDTH), load(product, strip * WIDTH)
        for j in range(strips.shape[1]):
            # R computes the lower triangle, so the upper one rounds as its mirror image.
            is_lower = columns >= j
            row_move, row_product = where(is_lower, moves, move[j]), where(is_lower, products, product[j])
            column_move, column_product = where(is_lower, move[j], moves), where(is_lower, product[j], products)
            term = scale * row_move * column_move - row_product * column_move - row_move * column_product
            updated = load(strips, (strip, j, 0)) + term / agreement
            store(strips, (strip, j, 0), updated)
            sums -= updated * gradient[j]
        store(direction, strip * WIDTH, sums)
