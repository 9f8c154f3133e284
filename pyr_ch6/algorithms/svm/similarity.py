"""The four kernel functions, for a few rows against a block of many.

The many are stored in tiles of eight rows, one per lane, so that each sum runs over the columns in R's order.
"""

import math
from typing import NamedTuple

from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, Lanes

KERNEL_NAMES = ("linear", "polynomial", "radial", "sigmoid")
LINEAR, POLYNOMIAL, RADIAL, SIGMOID = range(4)

PRODUCTS, DISTANCES = range(2)

# A block of tiles is read once for a whole group of rows.
GROUP = 4
BLOCK = 4 * WIDTH

_Group = tuple[int, int, int, int]
_Four = tuple[Lanes, Lanes, Lanes, Lanes]


class Similarity(NamedTuple):
    """A kernel function. ``kind`` is a position in ``KERNEL_NAMES``, and ``widths`` says how rows are packed."""

    kind: int
    gamma: float
    coef0: float
    degree: int
    widths: Ints


def in_whole_blocks(n_rows: int) -> int:
    return -(-n_rows // BLOCK) * BLOCK


@inner_kernel
def group_measures(
    what: int, widths: Ints, tiles: Floats, first: int, x: Floats, group: _Group, out: Floats, at: tuple[int, int]
) -> None:
    """Dot products or squared distances: of the rows ``x[group]`` and the block from tile ``first``, to ``out[at]``."""
    (a, b, c, d), zeros = group, simd.splat(0.0)
    for tile in range(first, first + 4, 2):
        left = right = (zeros, zeros, zeros, zeros)
        for column in range(x.shape[1]):
            own = simd.splat(x[a, column]), simd.splat(x[b, column]), simd.splat(x[c, column]), simd.splat(x[d, column])
            on_left, on_right = simd.load(tiles, (tile, column, 0)), simd.load(tiles, (tile + 1, column, 0))
            if what == PRODUCTS:
                simd.prefetch(tiles, (tile + 4 + at[0] // GROUP, column, 0))
            if what == PRODUCTS and widths[column] > 1:
                left, right = _plus_matches(left, on_left, own), _plus_matches(right, on_right, own)
            elif what == PRODUCTS:
                left, right = _plus_products(left, on_left, own), _plus_products(right, on_right, own)
            elif widths[column] > 1:
                left, right = _plus_mismatches(left, on_left, own), _plus_mismatches(right, on_right, own)
            else:
                left, right = _plus_squares(left, on_left, own), _plus_squares(right, on_right, own)
        for member in range(GROUP):
            simd.store(out, (at[0] + member, at[1] + (tile - first) * WIDTH), left[member])
            simd.store(out, (at[0] + member, at[1] + (tile - first + 1) * WIDTH), right[member])


@inner_kernel
def row_products(
    widths: Ints, tiles: Floats, first: int, x: Floats, row: int, out: Floats, at: tuple[int, int]
) -> None:
    """Like ``group_measures``, for the dot products of one row."""
    zeros = simd.splat(0.0)
    totals = (zeros, zeros, zeros, zeros)
    for column in range(x.shape[1]):
        a, b = simd.load(tiles, (first, column, 0)), simd.load(tiles, (first + 1, column, 0))
        c, d = simd.load(tiles, (first + 2, column, 0)), simd.load(tiles, (first + 3, column, 0))
        if widths[column] > 1:
            totals = _plus_matches(totals, simd.splat(x[row, column]), (a, b, c, d))
        else:
            totals = _plus_products(totals, simd.splat(x[row, column]), (a, b, c, d))
    for tile in range(4):
        simd.store(out, (at[0], at[1] + tile * WIDTH), totals[tile])


@inner_kernel
def _plus_products(totals: _Four, one: Lanes, others: _Four) -> _Four:
    (s, t, u, v), (a, b, c, d) = totals, others
    return s + one * a, t + one * b, u + one * c, v + one * d


@inner_kernel
def _plus_squares(totals: _Four, one: Lanes, others: _Four) -> _Four:
    (s, t, u, v), (a, b, c, d) = totals, (one - others[0], one - others[1], one - others[2], one - others[3])
    return simd.fma(a, a, s), simd.fma(b, b, t), simd.fma(c, c, u), simd.fma(d, d, v)


@inner_kernel
def _plus_matches(totals: _Four, one: Lanes, others: _Four) -> _Four:
    """``_plus_products`` for the indicators behind codes."""
    (s, t, u, v), (a, b, c, d), gain = totals, others, simd.minimum(one, 1.0)
    s, t = simd.where(one == a, s + gain, s), simd.where(one == b, t + gain, t)
    return s, t, simd.where(one == c, u + gain, u), simd.where(one == d, v + gain, v)


@inner_kernel
def _plus_mismatches(totals: _Four, one: Lanes, others: _Four) -> _Four:
    """``_plus_squares`` for the indicators behind codes."""
    (s, t, u, v), (a, b, c, d) = totals, others
    return _plus_mismatch(s, one, a), _plus_mismatch(t, one, b), _plus_mismatch(u, one, c), _plus_mismatch(v, one, d)


@inner_kernel
def _plus_mismatch(total: Lanes, one: Lanes, other: Lanes) -> Lanes:
    return simd.where(one == other, total, total + simd.minimum(one, 1.0) + simd.minimum(other, 1.0))


@inner_kernel
def kernel_values(similarity: Similarity, measures: Lanes) -> Lanes:
    """``measures`` are squared distances for the radial kernel, and otherwise dot products."""
    if similarity.kind == RADIAL:
        return simd.exp(-similarity.gamma * measures)
    if similarity.kind == LINEAR:
        return measures
    base = similarity.gamma * measures + similarity.coef0
    if similarity.kind == SIGMOID:
        return simd.tanh(base)
    power, exponent = simd.splat(1.0), similarity.degree
    while exponent > 0:
        if exponent & 1:
            power *= base
        base *= base
        exponent >>= 1
    return power


@inner_kernel
def exact_kernel_value(similarity: Similarity, measure: float) -> float:
    """One of ``kernel_values``, to R's last bit: it takes exp and tanh from the C library."""
    if similarity.kind == RADIAL:
        return math.exp(-similarity.gamma * measure)
    if similarity.kind == SIGMOID:
        return math.tanh(similarity.gamma * measure + similarity.coef0)
    return float(simd.largest(kernel_values(similarity, simd.splat(measure))))
