"""Work on columns less a centre, in blocks of rows that fit the processor's cache."""

from collections.abc import Callable

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.blas import gains_from_limit
from pyr_ch6.runtime.columns import column_at
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CELLS_PER_BLOCK = 2**16
_FEWEST_BLOCK_ROWS = 512
_BLOCKS_PER_TASK = 4
_MOST_TASKS = 16


def in_blocks(work: Callable[[int, int], Floats | None], n_rows: int, height: int, cost: int) -> Floats:
    """Call ``work(start, end)`` on blocks of rows, and return the sum of its results, if it has any.

    A block has ``height`` values per row, and each value costs ``cost`` multiplications.
    """
    size = max(_CELLS_PER_BLOCK // height, _FEWEST_BLOCK_ROWS)

    def task(part: tuple[int, int], stop: Bools) -> Floats:
        total = np.zeros(())
        for start in range(*part, size):
            if not stop[0] and (result := work(start, min(start + size, part[1]))) is not None:
                total = result if start == part[0] else np.add(total, result, out=total)
        return total

    # Each task keeps a sum, which for thousands of columns is larger than its blocks.
    parts = row_blocks(n_rows, size * max(_BLOCKS_PER_TASK, n_rows // (size * _MOST_TASKS) + 1, 8 * height // size))
    steps, products = n_rows * height * (1 + cost / 20) / 10, min(n_rows, size) * height * cost
    limits_blas = len(parts) > 1 or gains_from_limit(products)
    return sum(run_tasks(task, parts, label="Pass over the rows", steps=steps, limits_blas=limits_blas), np.zeros(()))


def scores_of(x: CodedColumns, centre: Floats, scaling: Floats) -> Floats:
    """The rows less ``centre``, times ``scaling``; shaped (n_scores, n_rows)."""
    scores, dense = np.empty((scaling.shape[1], x.n_rows)), x.dense_positions
    dense_centre, dense_scaling = (centre.take(dense), scaling[dense]) if x.factors else (centre.copy(), scaling)
    if x.factors:
        by_level, shift = x.placed(scaling.T, len(scores)), np.delete(centre, dense) @ np.delete(scaling, dense, axis=0)

    def fill(start: int, end: int) -> None:
        centred, out = np.empty((len(dense), end - start)), scores[:, start:end]
        _fill_centred(x.dense.table, start, dense_centre, centred)
        with np.errstate(invalid="ignore", over="ignore"):
            np.matmul(dense_scaling.T, centred, out=out)
            if x.factors:
                out += sum((by_level.take(slots[start:end], axis=1) for slots in x.slots), -shift[:, np.newaxis])

    in_blocks(fill, x.n_rows, max(len(dense), len(scores)), len(scores))
    return scores


@kernel
def _fill_centred(table: Ints, start: int, centre: Floats, out: Floats) -> None:
    for j in range(out.shape[0]):
        column, middle = column_at(table, j), centre[j]
        for i in range(out.shape[1]):
            out[j, i] = column[np.uint64(start + i)] - middle
