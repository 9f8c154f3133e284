"""Work on columns less a centre, in blocks of rows that fit the processor's cache."""

from collections.abc import Callable

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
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


class Projection:
    """The rows less ``centre``, times ``matrix``. A factor costs no more than one column."""

    def __init__(self, x: CodedColumns, centre: Floats, matrix: Floats) -> None:
        self._x, dense = x, x.dense_positions
        self._centre, self._matrix = centre.take(dense), matrix[dense] if x.factors else matrix
        if x.factors:
            self._by_level = x.placed(matrix.T, matrix.shape[1])
            self._shift = np.delete(centre, dense) @ np.delete(matrix, dense, axis=0)

    def block(self, start: int, end: int, out: Floats | None = None) -> Floats:
        """Shaped (n_scores, n_rows)."""
        centred = np.empty((len(self._centre), end - start))
        _fill_centred(self._x.dense.table, start, self._centre, centred)
        with np.errstate(invalid="ignore", over="ignore"):
            scores: Floats = np.matmul(self._matrix.T, centred, out=None if self._x.factors else out)
        if self._x.factors:
            _add_levels(self._x.slots, start, self._by_level, self._shift, scores)
            if out is not None:
                out[:] = scores
        return scores

    def squared_lengths(self, start: int, end: int) -> Floats:
        scores = self.block(start, end)
        return np.asarray(np.einsum("ji,ji->i", scores, scores))


def scores_of(x: CodedColumns, centre: Floats, matrix: Floats) -> Floats:
    """The ``Projection`` of all rows."""
    projection, scores = Projection(x, centre, matrix), np.empty((matrix.shape[1], x.n_rows))

    def fill(start: int, end: int) -> None:
        projection.block(start, end, scores[:, start:end])

    in_blocks(fill, x.n_rows, max(len(x.dense), len(scores)), len(scores))
    return scores


def squared_lengths(x: CodedColumns, matrix: Floats) -> Floats:
    """Of each row times ``matrix``."""
    projection, squares = Projection(x, np.zeros(len(x)), matrix), np.empty(x.n_rows)

    def fill(start: int, end: int) -> None:
        squares[start:end] = projection.squared_lengths(start, end)

    in_blocks(fill, x.n_rows, max(len(x.dense), matrix.shape[1], 1), len(x.dense))
    return squares


@kernel
def _add_levels(slots: Array, start: int, by_level: Floats, shift: Floats, scores: Floats) -> None:
    for k in range(scores.shape[0]):
        for i in range(scores.shape[1]):
            score = scores[k, i] - shift[k]
            for factor in range(slots.shape[0]):
                score += by_level[k, slots[factor, np.uint64(start + i)]]
            scores[k, i] = score


@kernel
def _fill_centred(table: Ints, start: int, centre: Floats, out: Floats) -> None:
    for j in range(out.shape[0]):
        column, middle = column_at(table, j), centre[j]
        for i in range(out.shape[1]):
            out[j, i] = column[np.uint64(start + i)] - middle
