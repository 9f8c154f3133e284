"""The tables of naive Bayes: one per column, with one row per class.

A factor's table holds the probability of each level. A numeric column's holds the mean and the standard deviation.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CELLS_PER_TASK = 200_000
_COUNT, _SUM, _SUM_ERROR, _MEAN, _DEVIATIONS, _SQUARES = range(6)


def class_tables(
    x: Columns, n_levels: Ints, y: Codes, n_classes: int, laplace: float, smoothed_levels: Ints
) -> tuple[Floats, ...]:
    """Each table leaves out its own missing values, and all leave out the rows whose ``y`` is negative.

    Parameters
    ----------
    n_levels
        0 for a numeric column.
    smoothed_levels
        How many times ``laplace`` is added to each table's denominator: ``n_levels``, except to repeat R's defect.
    """
    starts = np.concatenate([[0], np.cumsum(np.where(n_levels, n_levels, _SQUARES + 1))])
    # The spare class takes the rows without one, which saves a test per cell.
    sums = np.zeros(starts[-1] * (n_classes + 1))
    slots = np.where(y < 0, n_classes, y).astype(np.uint32)
    run_tasks(
        lambda span, stop: _add_up(x.table, n_levels, starts, span[0], span[1], slots, n_classes + 1, sums, stop),
        row_blocks(len(x), max(_CELLS_PER_TASK // x.n_rows, 1)),
        label="Counting",
        steps=x.n_rows * len(x) / 4,
    )
    firsts, numeric = starts * (n_classes + 1), n_levels == 0
    of_numbers = sums[np.repeat(numeric, np.diff(firsts))].reshape(-1, n_classes + 1, _SQUARES + 1)
    with np.errstate(all="ignore"):
        tables = list(_moments(of_numbers[:, :-1]))
        for j in np.flatnonzero(n_levels).tolist():
            counts = sums[firsts[j] : firsts[j + 1]].reshape(n_classes + 1, -1)[:-1]
            tables.insert(j, (counts + laplace) / (counts.sum(axis=1, keepdims=True) + laplace * smoothed_levels[j]))
    return tuple(tables)


def columns_with_gaps(tables: Sequence[Floats], is_gap: Callable[[Floats], Bools] = np.isnan) -> list[int]:
    """The positions of the tables that hold such a value."""
    cells = np.concatenate(tables, axis=1)
    if not (found := is_gap(cells).any(axis=0)).any():
        return []
    owners: list[int] = np.unique(np.repeat(np.arange(len(tables)), [t.shape[1] for t in tables])[found]).tolist()
    return owners


def _moments(sums: Floats) -> Floats:
    count = sums[..., _COUNT]
    # R adds in 80 bits. Two doubles hold as much, so that a mean near 0 prints as R's does.
    mean = (sums[..., _SUM].astype(np.longdouble) + sums[..., _SUM_ERROR]) / count
    squares = np.maximum(sums[..., _SQUARES] - sums[..., _DEVIATIONS] ** 2 / count, 0)
    return np.stack([mean.astype(np.float64), np.where(count > 1, np.sqrt(squares / (count - 1)), np.nan)], axis=-1)


@kernel
def _add_up(
    table: Ints, n_levels: Ints, starts: Ints, first: int, last: int, y: Array, n_slots: int, sums: Floats, stop: Bools
) -> None:
    for j in range(first, last):
        column, own = column_at(table, j), sums[starts[j] * n_slots : starts[j + 1] * n_slots]
        if stop[0]:
            return
        if n_levels[j]:
            for i in range(y.size):
                if column[i] >= 0:
                    own[np.uint64(y[i] * n_levels[j] + int(column[i]))] += 1
        else:
            _add_moments(column, y, own)


@inner_kernel
def _add_moments(column: Floats, y: Array, sums: Floats) -> None:
    width = _SQUARES + 1
    for i in range(y.size):
        value, at = column[i], y[i] * width
        if not math.isnan(value):
            before = sums[at + _SUM]
            after = before + value
            absorbed = after - before
            sums[at + _COUNT] += 1
            sums[at + _SUM] = after
            sums[at + _SUM_ERROR] += (before - (after - absorbed)) + (value - absorbed)
    for at in range(0, sums.size, width):
        sums[at + _MEAN] = (sums[at + _SUM] + sums[at + _SUM_ERROR]) / sums[at + _COUNT]
    for i in range(y.size):
        value, at = column[i], y[i] * width
        if not math.isnan(value):
            deviation = value - sums[at + _MEAN]
            sums[at + _DEVIATIONS] += deviation
            sums[at + _SQUARES] += deviation * deviation


def with_gaps_filled(table: Floats, is_numeric: bool, class_sizes: Floats) -> Floats | None:
    """Let a class with too few values borrow from the others. None if no class has enough."""
    is_known = ~np.isnan(table).any(axis=1)
    if is_known.all():
        return table
    if not is_known.any():
        return None
    shares = class_sizes[is_known] / class_sizes[is_known].sum()
    pooled = shares @ table[is_known]
    if not is_numeric:
        return np.where(np.isnan(table), pooled, table)
    means, spreads = table[is_known].T
    within, between = shares @ spreads**2, shares @ (means - pooled[0]) ** 2
    filled = table.copy()
    filled[~is_known, 1] = math.sqrt(within)
    filled[np.isnan(table[:, 0])] = pooled[0], math.sqrt(within + between)
    return filled


def separation(tables: Sequence[Floats], n_levels: Ints, class_sizes: Floats) -> Floats:
    """For each column, the mean squared Hellinger distance between two rows' classes: 0 if it tells none apart."""
    pair_shares, distances = np.outer(class_sizes, class_sizes) / class_sizes.sum() ** 2, np.zeros(len(tables))
    for j, given in enumerate(tables):
        if (table := with_gaps_filled(given, not n_levels[j], class_sizes)) is None:
            continue
        with np.errstate(invalid="ignore"):
            if n_levels[j]:
                overlap = np.sqrt(table) @ np.sqrt(table).T
            else:
                mean, spread = table[:, :1], np.maximum(table[:, 1:], 1e-100)
                variance = spread**2 + spread.T**2
                overlap = np.sqrt(2 * spread * spread.T / variance) * np.exp(-((mean - mean.T) ** 2) / variance / 4)
            distances[j] = np.nansum(pair_shares * (1 - overlap))
    return distances
