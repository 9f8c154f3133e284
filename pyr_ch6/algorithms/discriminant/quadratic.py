"""Quadratic discriminant analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.centred import Projection, in_blocks
from pyr_ch6.algorithms.coded_columns import CodedColumns, rounded_up
from pyr_ch6.algorithms.discriminant.groups import Groups, posteriors, residual_triangle
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns, Indicator, column_at
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.simd import WIDTH, aligned, fma, load, prefetch, splat, store

# Where leaving a row out makes its group's covariance singular, this floor gives that group probability 0.
_LEAST_SHRINKAGE = 1e-10
_TILE = 4 * WIDTH


class KeptFactor(NamedTuple):
    """The columns from ``start`` to before ``end``. ``ones`` names each row's column that is 1; ``end`` if none is."""

    start: int
    end: int
    ones: Codes


@dataclass(frozen=True, eq=False)
class Shapes:
    """Each group's covariance.

    Parameters
    ----------
    scaling : shape (n_groups, n_columns, n_columns)
        Upper triangles that make each group spherical.
    ldet
        The covariances' log determinants.
    rows, factors
        The training rows, for plots and for predicting without new data. ``rows`` is shaped (n_columns, n_rows), but
        lacks the columns of ``factors``.
    """

    scaling: Floats
    ldet: Floats
    rows: Floats
    factors: tuple[KeptFactor, ...] = ()

    def training_columns(self) -> Columns:
        parts: list[Floats | Indicator] = []
        rest, position = self.rows, 0
        for start, end, ones in self.factors:
            parts += [rest[: start - position], *(Indicator(ones, j, False) for j in range(start, end))]
            rest, position = rest[start - position :], end
        return Columns([*parts, rest], self.rows.shape[1])


def group_triangles(x: CodedColumns, groups: Groups) -> Floats:
    # NumPy sorts narrow integers by radix, in linear time.
    order = np.argsort(groups.codes.astype(np.min_scalar_type(len(groups.prior))), kind="stable")
    return np.array([residual_triangle(x, groups, rows) for rows in np.split(order, groups.counts.cumsum()[:-1])])


def shapes(x: CodedColumns, triangles: Floats, divisors: Ints) -> Shapes:
    roots = triangles / np.sqrt(divisors)[:, np.newaxis, np.newaxis]
    ldet = 2 * np.log(np.abs(roots.diagonal(axis1=1, axis2=2))).sum(axis=1)
    factors = [
        KeptFactor(
            positions.start, positions.stop, np.minimum(x.positions, positions.stop).astype(np.int32).take(slots)
        )
        for positions, slots in zip(x.factors, x.slots, strict=True)
    ]
    return Shapes(np.linalg.inv(roots), ldet, x.dense.matrix().T, tuple(factors))


def quadratic_posteriors(x: CodedColumns, means: Floats, fitted: Shapes, prior: Floats) -> Floats:
    """Shaped (n_groups, n_rows)."""
    ldet = fitted.ldet[:, np.newaxis]
    return _from_distances(x, means, fitted, lambda distances: posteriors(-0.5 * (distances + ldet), prior))


def quadratic_leave_one_out(x: CodedColumns, groups: Groups, fitted: Shapes, divisors: Ints) -> Floats:
    """Each training row's log densities, up to a constant, from a fit without it."""
    distances = _from_distances(x, groups.means, fitted, lambda distances: distances)
    own, counts = (groups.codes, np.arange(x.n_rows)), groups.counts
    stretch, divisor = (counts / (counts - 1))[groups.codes], divisors[groups.codes]
    fewer = np.maximum(divisor - 1, _LEAST_SHRINKAGE) / divisor
    shrinkage = np.maximum(1 - stretch * distances[own] / divisor, _LEAST_SHRINKAGE)
    change_in_ldet = np.log(shrinkage) - len(x) * np.log(fewer)
    distances[own] = fewer * stretch**2 * distances[own] / shrinkage + change_in_ldet
    return -0.5 * (distances + fitted.ldet[:, np.newaxis])


def _from_distances(x: CodedColumns, means: Floats, fitted: Shapes, finish: Callable[[Floats], Floats]) -> Floats:
    """Apply ``finish`` to each block of squared Mahalanobis distances, while it is in the processor's cache."""
    n_groups, n_columns = means.shape
    result = np.empty((n_groups, x.n_rows))
    if x.factors:
        projections = [Projection(x, mean, scaling) for mean, scaling in zip(means, fitted.scaling, strict=True)]
    else:
        maps, means = fitted.scaling.transpose(0, 2, 1).copy(), np.ascontiguousarray(means)

    def fill(start: int, end: int) -> None:
        if x.factors:
            distances = np.array([projection.squared_lengths(start, end) for projection in projections])
        else:
            distances, room = np.empty((n_groups, rounded_up(end - start, _TILE))), aligned((2, n_columns, _TILE))
            _fill_distances(x.dense.table, start, end, means, maps, room[0], room[1], distances)
        result[:, start:end] = finish(distances[:, : end - start])

    height = max(n_groups, n_columns) if x.factors else n_groups
    in_blocks(fill, x.n_rows, height, n_groups * n_columns * (len(x.dense) + 8 * len(x.slots) + 20) // (4 * height))
    return result


@kernel
def _fill_distances(
    table: Ints, start: int, end: int, means: Floats, maps: Floats, tile: Floats, centred: Floats, distances: Floats
) -> None:
    """``maps`` are lower triangles. The last tile is filled up with copies of the last row."""
    n_groups, n_columns = means.shape
    for first in range(start, end, _TILE):
        for j in range(n_columns):
            column = column_at(table, j)
            if first + _TILE <= end:
                for i in range(0, _TILE, WIDTH):
                    store(tile, (j, i), load(column, first + i))
                    prefetch(column, first + 2 * _TILE + i)
            else:
                for i in range(_TILE):
                    tile[j, i] = column[min(first + i, end - 1)]
        for k in range(n_groups):
            sum_a = sum_b = sum_c = sum_d = splat(0.0)
            for axis in range(n_columns):
                for i in range(0, _TILE, WIDTH):
                    store(centred, (axis, i), load(tile, (axis, i)) - means[k, axis])
                a = b = c = d = splat(0.0)
                for j in range(axis + 1):
                    factor = splat(maps[k, axis, j])
                    a, b = fma(load(centred, (j, 0)), factor, a), fma(load(centred, (j, WIDTH)), factor, b)
                    c, d = fma(load(centred, (j, 2 * WIDTH)), factor, c), fma(load(centred, (j, 3 * WIDTH)), factor, d)
                sum_a, sum_b, sum_c, sum_d = fma(a, a, sum_a), fma(b, b, sum_b), fma(c, c, sum_c), fma(d, d, sum_d)
            store(distances, (k, first - start), sum_a)
            store(distances, (k, first - start + WIDTH), sum_b)
            store(distances, (k, first - start + 2 * WIDTH), sum_c)
            store(distances, (k, first - start + 3 * WIDTH), sum_d)
