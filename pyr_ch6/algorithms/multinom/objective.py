"""The multinomial logit's loss and gradient, for some tiles of rows."""

import math
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.multinom.tiles import TILE, Rows, fill_log_odds, fill_shares, start_of
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.columns import column_at
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, load, splat, store, transpose, where

# R keeps the loss finite: two classes add to the probability, and more charge a fixed cost for a zero.
_ADDED = 1e-80
_COST_OF_ZERO = 1000.0
_FAR_FROM_UNDERFLOW = 1e-300


class Problem(NamedTuple):
    """The rows of a fit, and what is known of them at the last point evaluated.

    Parameters
    ----------
    classes, weights
        One row per tile.
    shares
        The probabilities: one row per tile and class.
    losses
        One row per tile. If it has one column, one log serves the whole tile. The loss then differs from R's in its
        last digits, which is harmless while it only decides comparisons far coarser than that. The weights must then
        be 0 or 1.
    coefficients
        Placed. They are a point to evaluate, or a direction to survey.
    odds, work
        From ``scratch``. Each thread has its own.
    """

    rows: Rows
    classes: Array
    weights: Floats
    shares: Floats
    losses: Floats
    coefficients: Floats
    odds: Floats
    work: Floats
    softmax: bool


class Gradient(NamedTuple):
    """``sums`` is placed like the coefficients. The others are room for eight columns of a tile, and for their rows."""

    sums: Floats
    by_column: Floats
    by_row: Floats


@inner_kernel
def fill_losses(problem: Problem, first: int, end: int, limit: float) -> None:
    """Fill the shares and losses of some tiles; or give up once they alone pass ``limit``."""
    rows, classes, weights, shares, losses, coefficients, odds, work, softmax = problem
    n_classes, loss = odds.shape[0], 0.0
    for tile in range(first, end):
        fill_log_odds(rows, start_of(rows, tile), coefficients, odds)
        fill_shares(odds, work, softmax, shares, tile * n_classes, 0)
        product = splat(1.0)
        for i in range(0, TILE, WIDTH):
            own = load(shares, (tile * n_classes, i))
            for k in range(1, n_classes):
                own = where(load(classes, (tile, i)) == k, load(shares, (tile * n_classes + k, i)), own)
            own += 0.0 if softmax else _ADDED
            store(odds, (0, i), own)
            product *= where(load(weights, (tile, i)) > 0.0, own, 1.0)
        store(work, (0, 0), product)
        likelihood, is_pooled = 1.0, losses.shape[1] == 1
        for i in range(WIDTH):
            likelihood *= work[0, i]
        if is_pooled and likelihood > _FAR_FROM_UNDERFLOW:
            losses[tile, 0] = -math.log(likelihood)
        else:
            losses[tile, 0] = 0.0
            for i in range(TILE):
                own_loss = weights[tile, i] * (_COST_OF_ZERO if odds[0, i] == 0 else -math.log(odds[0, i]))
                losses[tile, 0 if is_pooled else i] = own_loss + (losses[tile, 0] if is_pooled else 0.0)
        for i in range(losses.shape[1]):
            loss += losses[tile, i]
        if not loss <= limit:
            return


@inner_kernel
def add_to_gradient(problem: Problem, first: int, end: int, gradient: Gradient) -> None:
    """Each sum takes the rows in order. Two classes by two vectors of columns go together, so that they overlap."""
    (table, slots, _), residuals, (sums, by_column, by_row) = problem.rows, problem.odds, gradient
    n_free, n_dense = sums.shape[0], table.size - 1
    for tile in range(first, end):
        start = start_of(problem.rows, tile)
        for i in range(0, TILE, WIDTH):
            classes, weights = load(problem.classes, (tile, i)), load(problem.weights, (tile, i))
            for k in range(n_free):
                share = load(problem.shares, (tile * (n_free + 1) + k + 1, i))
                store(residuals, (k, i), weights * (share - where(classes == k + 1, 1.0, 0.0)))
        for j in range(0, n_dense, 2 * WIDTH):
            n_columns = min(2 * WIDTH, n_dense - j)
            for column in range(n_columns):
                for i in range(0, TILE, WIDTH):
                    store(by_column, (column, i), load(column_at(table, j + column), start + i))
            for column in range(0, n_columns, WIDTH):
                for i in range(0, TILE, WIDTH):
                    transpose(by_column, (column, i), by_row, (i, column))
            beside = WIDTH if n_columns > WIDTH else 0
            for k in range(0, n_free, 2):
                partner = min(k + 1, n_free - 1)
                a, b = load(sums, (k, j)), load(sums, (k, j + beside))
                c, d = load(sums, (partner, j)), load(sums, (partner, j + beside))
                for i in range(TILE):
                    left, right = load(by_row, (i, 0)), load(by_row, (i, beside))
                    own, partners = residuals[np.uint64(k), i], residuals[np.uint64(partner), i]
                    a, b, c, d = a + left * own, b + right * own, c + left * partners, d + right * partners
                store(sums, (k, j), a)
                store(sums, (k, j + beside), b)
                store(sums, (partner, j), c)
                store(sums, (partner, j + beside), d)
        for k in range(n_free if slots.shape[0] else 0):
            for i in range(TILE):
                residual = residuals[k, i]
                for factor in range(slots.shape[0]):
                    sums[k, slots[factor, np.uint64(start + i)]] += residual
