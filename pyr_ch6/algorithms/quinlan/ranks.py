"""Replace each number by its rank among the column's distinct values."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.column_blocks import for_column_blocks, order_by_row
from pyr_ch6.algorithms.quinlan.work import MISSING
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.tree.tree import starts


class Ranks(NamedTuple):
    """These fields of ``Work``."""

    codes: Codes
    value_start: Ints
    values: Floats


def ranks_of(x: Columns, n_levels: Ints, in_single: bool) -> Ranks:
    codes, n_values = np.empty((len(x), x.n_rows), dtype=np.int32), n_levels.copy()

    def rank(columns: slice, block: Floats) -> Floats:
        if in_single:
            with np.errstate(over="ignore"):
                block[:] = block.astype(np.float32)
        is_number = n_levels[columns] == 0
        orders = order_by_row(block if is_number.all() else block[is_number])
        values = np.zeros(orders.size + n_levels[columns].sum())
        return values[: _rank(block, orders, codes[columns], n_values[columns], values)].copy()

    values = np.concatenate(for_column_blocks(rank, x, "Sorting"))
    return Ranks(codes, starts(n_values), values)


@kernel
def _rank(block: Floats, orders: Ints, codes: Codes, n_values: Ints, values: Floats) -> int:
    """``n_values`` comes with the factors' levels, and ``orders`` is for the numbers. Return the values' number."""
    start = n_numbers = 0
    for column in range(block.shape[0]):
        if n_values[column]:
            for row in range(block.shape[1]):
                codes[column, row] = block[column, row] if block[column, row] >= 0 else MISSING
        else:
            rank, last = -1, np.nan
            for place in range(block.shape[1]):
                row = orders[n_numbers, place]
                value, codes[column, row] = block[column, row], MISSING
                if value == value:
                    rank += value != last
                    codes[column, row], values[start + rank], last = rank, value, value
            n_values[column], n_numbers = rank + 1, n_numbers + 1
        start += n_values[column]
    return start
