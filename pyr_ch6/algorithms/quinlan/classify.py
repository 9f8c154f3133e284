"""Send rows down a tree. One that lacks the tested value takes every branch, in proportion to their weights."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import single
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks
from pyr_ch6.tree.class_tree import ClassTree
from pyr_ch6.tree.tree import NO_BRANCH, Tree

_MOST_SHARES = 2_000_000
_NOT_WANTED = np.zeros((0, 0), dtype=np.bool_)


class Precision(NamedTuple):
    """Whether values and fractions are single, the weight that a branch needs, and the fraction that a cut does."""

    is_single: bool
    least_branch: float
    least_fraction: float


EXACTLY = Precision(False, 0.0, 0.0)


def spans_of(n_rows: int, n_classes: int) -> list[slice]:
    """Parts of the rows, at least one, whose class shares take little memory."""
    return [slice(*block) for block in row_blocks(max(n_rows, 1), _MOST_SHARES // n_classes)]


def spread_rows(
    tree: ClassTree, weights: Floats, x: Columns, precision: Precision, met: Bools = _NOT_WANTED
) -> tuple[Floats, Floats]:
    """Each row's class shares, and the weight of the training rows behind them.

    ``weights`` are the nodes'. ``met``, by column and row, is set where a test finds a value.
    """
    shares, support = np.zeros((x.n_rows, tree.class_weights.shape[1])), np.zeros(x.n_rows)
    # An empty leaf stands for its parent.
    stand_in = np.where(weights > precision.least_branch, np.arange(len(weights)), tree.parents)

    def spread_block(block: tuple[int, int], stop: Bools) -> None:
        waiting, fractions = np.empty(len(weights), dtype=np.int64), np.empty(len(weights))
        nodes = (tree.routing, np.ascontiguousarray(tree.class_weights), weights, stand_in)
        _spread(*nodes, x.table, *block, precision, waiting, fractions, shares, support, met, stop)

    run_tasks(spread_block, row_blocks(x.n_rows, 16_384), label="Predicting", steps=8 * x.n_rows)
    return shares, support


@kernel
def _spread(
    tree: Tree,
    class_weights: Floats,
    weights: Floats,
    stand_in: Ints,
    x: Ints,
    start: int,
    end: int,
    precision: Precision,
    waiting: Ints,
    fractions: Floats,
    shares: Floats,
    support: Floats,
    met: Array,
    stop: Bools,
) -> None:
    is_single, least_branch, least_fraction = precision
    for row in range(start, end):
        if stop[0]:
            return
        node, fraction, n_waiting = 0, 1.0, 0
        while True:
            first_child, end_child, ends_here = tree.child_start[node], tree.child_start[node + 1], True
            if first_child < end_child:
                rule = tree.rule_start[node]
                value, is_cut = column_at(x, tree.column[rule])[row], tree.cut_start[rule] < tree.cut_start[rule + 1]
                if value != value:
                    ends_here = False
                    for place in range(end_child - 1, first_child - 1, -1):
                        child = tree.children[place]
                        if weights[child] > least_branch:
                            part = fraction * weights[child]
                            part = single(single(part) / weights[node]) if is_single else part / weights[node]
                            waiting[n_waiting], fractions[n_waiting], n_waiting = child, part, n_waiting + 1
                else:
                    if met.size:
                        met[tree.column[rule], row] = True
                    value = single(value) if is_single else value
                    slot = int(value > tree.cuts[tree.cut_start[rule]]) if is_cut else int(value)
                    branch = tree.branches[tree.branch_start[rule] + slot]
                    if is_cut and fraction < least_fraction:
                        ends_here = False
                    elif branch != NO_BRANCH:
                        node = tree.children[first_child + branch]
                        continue
            if ends_here:
                node = stand_in[node]
                weight = weights[node]
                for k in range(shares.shape[1]):
                    part = fraction * class_weights[node, k]
                    shares[row, k] += single(single(part) / weight) if is_single else part / weight
                support[row] += single(fraction * weight) if is_single else fraction * weight
            if not n_waiting:
                break
            n_waiting -= 1
            node, fraction = waiting[n_waiting], fractions[n_waiting]
