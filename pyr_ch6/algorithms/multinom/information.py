"""The second derivatives of a multinomial logit's loss.

The block for two classes is the columns' cross-products, weighted by the covariance of those classes' indicators.
"""

import itertools

import numpy as np

from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.runtime.arrays import Bools, Floats
from pyr_ch6.runtime.blas import gains_from_limit
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CELLS_PER_BLOCK = 2**17
_PRODUCTS_PER_PASS = 4_000_000  # As many take the time that setting up a pass does.


def information_matrix(x: Predictors, shares: Floats, weights: Floats) -> Floats:
    """Class by class, without the first. ``x`` must not be centred."""
    by_class = shares.T[1:]
    n_pairs, n_terms = len(by_class) * (len(by_class) + 1) // 2, len(x.dense) + 4 * len(x.slots) + 8
    is_quicker = n_pairs * (_PRODUCTS_PER_PASS + x.n_rows * n_terms**2) < x.n_rows * (len(by_class) * len(x) + 50) ** 2
    information = (_pair_by_pair if is_quicker else _all_at_once)(x, by_class, weights)
    return information.reshape(len(by_class) * len(x), -1)


def _pair_by_pair(x: Predictors, by_class: Floats, weights: Floats) -> Floats:
    information = np.empty((len(by_class), len(x)) * 2)
    for k, other in itertools.combinations_with_replacement(range(len(by_class)), 2):
        block = x.cross_products(weights * by_class[k] * (1 - by_class[k] if k == other else by_class[other]))
        information[k, :, other] = information[other, :, k] = block if k == other else -block
    return information


def _all_at_once(x: Predictors, by_class: Floats, weights: Floats) -> Floats:
    n_free, size = len(by_class), len(by_class) * len(x)
    information, own = np.zeros((n_free, len(x)) * 2), np.zeros((n_free, len(x), len(x)))

    def add(block: tuple[int, int], stop: Bools) -> None:
        design, share, weight = x.block(slice(*block)), by_class[:, slice(*block)], weights[slice(*block)]
        if n_free > 1:
            spread = (design * (share * np.sqrt(weight))[:, np.newaxis]).reshape(size, -1)
            information.reshape(size, size)[:] -= spread @ spread.T
        spread = design * np.sqrt(share * (1 - share) * weight)[:, np.newaxis]
        own[:] += spread @ spread.transpose(0, 2, 1)

    blocks = row_blocks(x.n_rows, max(_CELLS_PER_BLOCK // size, 1024))
    # One thread adds the blocks in order, so that the sum repeats. For large blocks, BLAS has threads of its own.
    limits_blas = gains_from_limit(blocks[0][1] * size**2)
    run_tasks(add, blocks, label="multinom", steps=x.n_rows * size**2 / 10_000, most_threads=1, limits_blas=limits_blas)
    np.einsum("kikj->kij", information)[:] = own
    return information
