"""Rank each column once. Growing then needs the values themselves only for its cuts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.algorithms.column_blocks import for_column_blocks
from pyr_ch6.rmath.quicksort import order_as_r
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.simd import aligned
from pyr_ch6.runtime.threads import row_blocks

CACHE_LINE = 64
CACHED_BYTES = 400_000  # What a core's own cache can be trusted to hold.


class Ranks(NamedTuple):
    """With p columns, field j is column j's dense rank: a value's position among the distinct ones, or its level.

    If the order of ties matters, field p + j is each row's place in R's sort of column j.

    Parameters
    ----------
    fields
        By field and row.
    by_row, offsets, masks
        The same, packed into as few bytes per row as can be, or into none. A small node then costs one fetch from
        memory per row, rather than one per row and candidate.
    """

    fields: Codes
    n_distinct: Ints
    by_row: NDArray[np.uint8]
    offsets: Ints
    masks: Ints


def rank_columns(x: Columns, n_levels: Ints, order_matters: bool, mtry: int) -> Ranks:
    fields, n_distinct = np.empty((len(x) * (1 + order_matters), x.n_rows), dtype=np.int32), n_levels.copy()

    def rank_block(span: slice, values: Floats) -> None:
        columns, is_factor = np.arange(span.start, span.stop), n_levels[span] > 0
        if is_factor.any():
            fields.reshape(-1, len(x), x.n_rows)[:, columns[is_factor]] = values[is_factor]
            columns, values = columns[~is_factor], values[~is_factor]
        orders = values.argsort()
        _fill_ranks(values, orders, columns, fields, n_distinct)
        if order_matters:
            has_ties = n_distinct[columns] < x.n_rows
            orders[has_ties] = order_as_r(values[has_ties])
            fields[len(x) + columns[:, np.newaxis], orders] = np.arange(x.n_rows)

    for_column_blocks(rank_block, x, "Sorting")
    sizes = np.append(n_distinct, np.where(n_levels > 0, 0, x.n_rows))[: len(fields)]  # A factor is never sorted.
    widths = np.searchsorted([0, 2**8, 2**16, 2**24], sizes)
    offsets, n_bytes = widths.cumsum() - widths, int(widths.sum()) + 3  # Every field is read as four bytes.
    pays = fields.nbytes > CACHED_BYTES and n_bytes <= CACHE_LINE * (1 + mtry // 2) and np.little_endian
    by_row = _packed(fields, offsets, widths, n_bytes) if pays else np.empty((x.n_rows, 0), np.uint8)
    return Ranks(fields, n_distinct, by_row, offsets, 256**widths - 1)


@kernel
def _fill_ranks(values: Floats, orders: Ints, columns: Ints, fields: Codes, n_distinct: Ints) -> None:
    for place in range(columns.size):
        column, rank, previous = columns[place], 0, values[place, orders[place, 0]]
        for i in range(orders.shape[1]):
            row = np.uint64(orders[place, i])
            rank += values[place, row] != previous
            fields[column, row], previous = rank, values[place, row]
        n_distinct[column] = rank + 1


def _packed(fields: Codes, offsets: Ints, widths: Ints, n_bytes: int) -> NDArray[np.uint8]:
    unit = min(1 << (n_bytes - 1).bit_length(), CACHE_LINE)
    packed = aligned((fields.shape[1], -(-n_bytes // unit) * unit), np.uint8)
    for start, end in row_blocks(len(packed), 4_096):
        for field in np.flatnonzero(widths):
            packed[start:end, offsets[field] : offsets[field] + 4].view(np.int32)[:, 0] = fields[field, start:end]
    return packed
