"""The complexity table's last columns: the cross-validated risk of each nested subtree."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.rpart.fitted import CROSS_ERROR, CROSS_SPREAD, RpartTree
from pyr_ch6.algorithms.rpart.grower import Grown
from pyr_ch6.algorithms.rpart.problem import Response, Rows, loss_of
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_DEEPEST_PATH = 32
_TABLE_ROWS_PER_TASK = 1024  # Their totals stay in the processor's first cache.


class Fold(NamedTuple):
    """``shrink`` is the fold's training weight over the previous fold's: R rescales step by step."""

    held_out: Rows
    shrink: float
    alpha: float


class FoldTree(NamedTuple):
    """What is kept of a fold's tree: three things by node, and the deepest node of each held-out row."""

    parent: Codes
    value: Floats
    complexity: Floats
    where: Codes
    largest_improve: float
    smallest_improve: float

    @classmethod
    def of(cls, grown: Grown, held_out: Rows) -> "FoldTree":
        nodes = grown.nodes
        by_node = nodes["parent"].copy(), nodes["value"].copy(), nodes["complexity"].copy()
        return cls(*by_node, grown.where.take(held_out), grown.largest_improve, grown.smallest_improve)


class _Folds(NamedTuple):
    """All folds' arrays, one after another."""

    shrink: Floats
    alpha: Floats
    n_held: Ints
    n_nodes: Ints
    held_out: Rows
    parent: Codes
    value: Floats
    complexity: Floats
    where: Codes


def cross_validate(
    tree: RpartTree,
    complexities: Floats,
    folds: Sequence[Fold],
    trees: Sequence[FoldTree],
    response: Response,
    total_weight: float,
) -> Floats:
    """Return the tree's cptable with xerror and xstd. ``complexities`` are its first column in units of risk."""
    held_out, shrink, alpha = zip(*folds, strict=True)
    by_node = list(zip(*trees, strict=True))[:4]
    n_held, n_nodes = np.array([list(map(len, held_out)), list(map(len, by_node[0]))])
    joined = _Folds(np.array(shrink), np.array(alpha), n_held, n_nodes, *map(np.concatenate, (held_out, *by_node)))
    table = np.empty((len(complexities), CROSS_SPREAD + 1))
    table[:, :CROSS_ERROR] = tree.cptable
    # Scaling by a power of two changes no digit, and keeps products from vanishing or overflowing.
    scales = 2.0 ** math.frexp(complexities[0])[1], total_weight, float(tree.nodes.risk[0])

    def score(block: tuple[int, int], stop: Bools) -> None:
        scratch = (
            np.zeros((4, block[1] - block[0])),
            np.empty(len(joined.value), np.int32),
            np.empty(_DEEPEST_PATH, int),
        )
        _score_rows(response, joined, complexities, scales, block[0], table, *scratch, stop)

    blocks = row_blocks(len(table), _TABLE_ROWS_PER_TASK)
    run_tasks(score, blocks, label="Cross-validating", steps=len(response.weights) * len(table) / 4)
    return table


@kernel
def _score_rows(
    response: Response,
    folds: _Folds,
    complexities: Floats,
    scales: tuple[float, float, float],
    first: int,
    table: Floats,
    totals: Floats,
    split_from: Codes,
    path: Ints,
    stop: Bools,
) -> None:
    """Fill in as many rows of the table, from ``first`` on, as ``totals`` has columns."""
    (unit, total_weight, root_risk), limits, size = scales, totals[3], totals.shape[1]
    limit = 10 * (complexities[0] / unit) * unit
    for row in range(first + size):
        between = math.sqrt(complexities[row - 1] / unit * (complexities[row] / unit)) * unit if row else limit
        limit = between if between < limit else limit  # NaN, from a negative cp, leaves rows where they were.
        limits[max(row - first, 0)] = limit
    first_node = first_held = 0
    for fold in range(folds.alpha.size if complexities.size > 1 else 0):
        if stop[0]:
            return
        for row in range(size):
            limits[row] *= folds.shrink[fold]
        for node in range(first_node, first_node + folds.n_nodes[fold]):
            # The first of these rows whose limit lies below the node's complexity.
            low, high = 0 if folds.complexity[node] > folds.alpha[fold] else size, size
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if limits[middle] >= folds.complexity[node] else (low, middle)
            split_from[node] = low
        for i in range(first_held, first_held + folds.n_held[fold]):
            _add_errors(response, folds, i, first_node, split_from, path, totals)
        first_node, first_held = first_node + folds.n_nodes[fold], first_held + folds.n_held[fold]
    for row in range(size):
        errors, squares = totals[0, row], totals[1, row]
        table[first + row, CROSS_ERROR] = errors * (1 / root_risk)
        table[first + row, CROSS_SPREAD] = math.sqrt(squares - errors * errors / total_weight) * (1 / root_risk)


@inner_kernel
def _add_errors(
    response: Response, folds: _Folds, held: int, root: int, split_from: Codes, path: Ints, totals: Floats
) -> None:
    """Add one held-out row's errors to the totals, in R's order."""
    errors, squares, latest, row, depth = totals[0], totals[1], totals[2], folds.held_out[held], 0
    path[0] = root + folds.where[held]
    while path[depth] > root and split_from[root + folds.parent[path[depth]]]:
        path[depth + 1] = root + folds.parent[path[depth]]
        depth += 1
    weight, done = response.weights[row], 0
    for place in range(depth, -1, -1):
        value, until = folds.value[path[place]], split_from[path[place]]
        if response.n_classes:
            # R has the loss matrix transposed here.
            truth = int(response.classes[row])
            error = response.risk_factor[truth] * loss_of(response.loss, int(value), truth)
        else:
            error = (response.values[row] - value) * (response.values[row] - value)
        for table_row in range(np.uint64(done), np.uint64(until)):
            latest[table_row] = error
            errors[table_row] += error * weight
            squares[table_row] += error * error * weight
        done = max(done, until)
    # The row is stuck at an inner node. R then repeats the errors of the row before it.
    for table_row in range(np.uint64(done), np.uint64(errors.size)):
        errors[table_row] += latest[table_row] * weight
        squares[table_row] += latest[table_row] * latest[table_row] * weight
