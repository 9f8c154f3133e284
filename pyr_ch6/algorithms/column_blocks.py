"""Work on a few columns at a time, as one matrix. A call of NumPy for each of thousands of short ones is slow."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

Result = TypeVar("Result")

_CELLS_PER_BLOCK = 30_000


def for_column_blocks(task: Callable[[slice, Floats], Result], x: Columns, label: str) -> list[Result]:
    """Return ``task(columns, block)`` for each run of columns. The block is a copy, with a row for each of them."""

    def run(bounds: tuple[int, int], stop: Bools) -> Result:
        block = np.empty((bounds[1] - bounds[0], x.n_rows))
        _copy(x.table, bounds[0], block)
        return task(slice(*bounds), block)

    blocks = row_blocks(len(x), max(_CELLS_PER_BLOCK // x.n_rows, 1))
    return run_tasks(run, blocks, label=label, steps=len(x) * x.n_rows)


def order_by_row(block: Floats) -> Ints:
    """Each row's ``argsort``, with NaN among the infinite values: NumPy's fastest sort is for arrays without it."""
    return np.asarray(np.fmin(block, np.inf).argsort(axis=1))


@kernel
def _copy(x: Ints, first: int, block: Floats) -> None:
    for place in range(block.shape[0]):
        values = column_at(x, first + place)
        for row in range(block.shape[1]):
            block[place, row] = values[row]
