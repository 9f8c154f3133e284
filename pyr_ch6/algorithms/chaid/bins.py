"""Turn each predictor into categories: a factor's levels, or a number's bins of about equal weight."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.column_blocks import for_column_blocks
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.tree.tree import starts

_BLOCK = 1024


class Categories(NamedTuple):
    """What the merging works on.

    Parameters
    ----------
    slots
        By column and row: the category, from 0, with missing values after the last.
    edges
        From ``edge_start[column]``: the largest value, or level's code, of each category but the last.
    """

    slots: Codes
    edge_start: Ints
    edges: Floats


def categories_of(x: Columns, n_levels: Ints, weights: Floats | None, n_bins: int) -> Categories:
    """Where a number has ``n_bins`` values or fewer, each is a bin of its own."""
    slots, n_edges = np.empty((len(x), x.n_rows), dtype=np.int32), n_levels - 1
    counted = np.empty(0, np.int64) if weights is None else np.flatnonzero(weights)
    row_counts = np.arange(1.0, x.n_rows + 1)[np.newaxis]

    def categorise(columns: slice, block: Floats) -> Floats:
        numbers, running = block[n_levels[columns] == 0], row_counts
        if weights is None:
            numbers.sort()
        else:
            order = counted[numbers[:, counted].argsort()]
            numbers, running = np.take_along_axis(numbers, order, axis=1), weights[order].cumsum(axis=1)
        edges = np.empty(len(numbers) * min(n_bins, x.n_rows) + n_levels[columns].sum())
        numbers, running = np.ascontiguousarray(numbers), np.ascontiguousarray(running)
        return edges[: _categorise(block, numbers, running, n_bins, slots[columns], n_edges[columns], edges)]

    edges = np.concatenate(for_column_blocks(categorise, x, "Binning"))
    return Categories(slots, starts(n_edges), edges)


@kernel
def _categorise(
    block: Floats, ascending: Floats, running: Floats, n_bins: int, slots: Codes, n_edges: Ints, edges: Floats
) -> int:
    """``n_edges`` comes with the factors', and -1 for the numbers. Return their total.

    ``ascending`` has the numbers sorted, and ``running`` their cumulative weights, in one row if all share it.
    """
    start = n_numbers = 0
    for column in range(block.shape[0]):
        is_factor = n_edges[column] >= 0
        for level in range(n_edges[column]):
            edges[start + level] = level
        if not is_factor:
            weights = running[min(n_numbers, running.shape[0] - 1)]
            n_edges[column] = _find_edges(ascending[n_numbers], weights, n_bins, edges, start) - start
            n_numbers += 1
        values, own_slots, missing = block[column], slots[column], n_edges[column] + 1.0
        for first in range(0, values.size, _BLOCK):
            rows = range(np.uint64(first), np.uint64(min(first + _BLOCK, values.size)))
            for row in rows:
                value = values[row]
                own_slots[row] = missing if value != value else value if is_factor else 0.0
            # With the usual few edges, comparing whole vectors with each is far quicker than a search.
            for place in range(0 if is_factor else n_edges[column]):
                edge = edges[start + place]
                for row in rows:
                    own_slots[row] += values[row] > edge
        start += n_edges[column]
    return start


@inner_kernel
def _find_edges(ascending: Floats, running: Floats, n_bins: int, edges: Floats, start: int) -> int:
    """Write them from ``start`` on, and return where they end."""
    n = n_rises = 0
    for place in range(ascending.size):
        n += ascending[place] == ascending[place]
        n_rises += place > 0 and ascending[place] > ascending[place - 1]
    step = 1
    for place in range(n - 1):
        if ascending[place] < ascending[place + 1]:
            # A quantile on the largest value would cut nothing off, however many rows have that value.
            reached = running[n - 1] if ascending[place + 1] == ascending[n - 1] else running[place]
            before = step
            while step < n_bins and reached * n_bins >= running[n - 1] * step:
                step += 1
            if n_rises < n_bins or step > before:
                edges[start], start = ascending[place], start + 1
    return start
