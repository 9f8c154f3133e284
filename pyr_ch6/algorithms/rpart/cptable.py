"""The complexity table's last columns: the cross-validated risk of each nested subtree."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.rpart.grower import Grown
from pyr_ch6.algorithms.rpart.problem import Response, Rows, loss_of
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import kernel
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


def cross_validate(
    complexities: Floats,
    folds: Sequence[Fold],
    trees: Sequence[FoldTree],
    response: Response,
    total_weight: float,
    root_risk: float,
) -> Floats:
    """The columns xerror and xstd. ``complexities`` are those of the subtrees, in units of risk."""
    totals = np.zeros((3, len(complexities)))
    if len(complexities) > 1:
        _add_folds(complexities, folds, trees, response, totals)
    errors, squares, _ = totals
    with np.errstate(all="ignore"):
        relative: Floats = np.array([errors, np.sqrt(squares - errors * errors / total_weight)]).T * (1 / root_risk)
    return relative


def _add_folds(
    complexities: Floats, folds: Sequence[Fold], trees: Sequence[FoldTree], response: Response, totals: Floats
) -> None:
    with np.errstate(invalid="ignore", over="ignore"):
        # Scaling by a power of two changes no digit, and keeps the products from vanishing or overflowing.
        unit = 2.0 ** math.frexp(complexities[0])[1]
        scaled = complexities / unit
        thresholds = np.concatenate([10 * scaled[:1], np.sqrt(scaled[:-1] * scaled[1:])]) * unit
        by_fold = np.empty((1 + len(folds), len(thresholds)))
        by_fold[0], by_fold[1:] = thresholds, [[fold.shrink] for fold in folds]
        # A NaN threshold, from a negative cp, leaves rows where they were.
        rising = -np.fmin.accumulate(by_fold.cumprod(axis=0)[1:], axis=1)
    # By fold and node: the first row of the table whose threshold lies below its complexity.
    first_below = [limits.searchsorted(-tree.complexity, "right") for limits, tree in zip(rising, trees, strict=True)]

    def score(block: tuple[int, int], stop: Bools) -> None:
        path = np.empty(_DEEPEST_PATH, dtype=np.int64)
        for fold, tree, first_rows in zip(folds, trees, first_below, strict=True):
            if not stop[0]:
                _add_errors(response, fold, tree, first_rows, *block, path, totals)

    blocks = row_blocks(len(thresholds), _TABLE_ROWS_PER_TASK)
    run_tasks(score, blocks, label="Cross-validating", steps=len(response.weights) * len(thresholds) / 4)


@kernel
def _add_errors(
    response: Response, fold: Fold, tree: FoldTree, split_from: Ints, first: int, end: int, path: Ints, totals: Floats
) -> None:
    """Add the held-out rows' errors to the table rows ``first:end``, in R's order."""
    errors, squares, latest, held_out, parent = totals[0], totals[1], totals[2], fold.held_out, tree.parent
    for node in range(parent.size):
        if not tree.complexity[node] > fold.alpha:
            split_from[node] = errors.size  # A leaf is never split.
    for i in range(held_out.size):
        row, depth = held_out[i], 0
        path[0] = tree.where[i]
        while path[depth] and split_from[parent[path[depth]]] > first:
            path[depth + 1] = parent[path[depth]]
            depth += 1
        weight, done = response.weights[row], first
        for place in range(depth, -1, -1):
            value, until = tree.value[path[place]], min(split_from[path[place]], end)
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
        for table_row in range(np.uint64(done), np.uint64(end)):
            errors[table_row] += latest[table_row] * weight
            squares[table_row] += latest[table_row] * latest[table_row] * weight
