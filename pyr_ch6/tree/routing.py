"""Send rows down a tree. Factors are level codes from 0, and NaN is missing."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.runtime.arrays import Array, Bools, Codes, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks
from pyr_ch6.tree.tree import NO_BRANCH, Tree

NOT_SENT = -1
_ROWS_TOGETHER, _VOTES_AT_ONCE = 512, 2**22
# The usual step from a node, in one place: a single cut, or else NaN. A child that is a leaf is written ~child.
_STEP = np.dtype([("cut", np.float64), ("column", np.uint32), ("below", np.int32), ("above", np.int32)])
_ONE_ROOT = np.zeros(1, np.int64)


class Router(NamedTuple):
    """A tree laid out for routing, or several whose nodes follow one another in one ``Tree``."""

    tree: Tree
    roots: Ints
    steps: Array

    @classmethod
    def of(cls, tree: Tree, roots: Ints = _ONE_ROOT) -> "Router":
        steps = np.empty(tree.n_nodes, _STEP)
        _lay_out(tree, steps)
        return cls(tree, roots, steps)

    def send(self, x: Columns, first_row: int, ends: Codes) -> None:
        """Write where rows end, counted within each tree. ``ends`` is by tree and row; ``NOT_SENT`` there stays."""
        _send_rows(*self, x.table, first_row, ends, np.empty((2, _ROWS_TOGETHER), np.uint32))

    def ends(self, x: Columns) -> Codes:
        """The node of the only tree at which each row ends."""
        ends = np.zeros(x.n_rows, np.int32)

        def send_block(block: tuple[int, int], stop: Bools) -> None:
            self.send(x, block[0], ends[np.newaxis, slice(*block)])

        run_tasks(send_block, row_blocks(x.n_rows), label="Predicting", steps=2 * x.n_rows)
        return ends


def vote_blocks(n_rows: int, n_classes: int) -> list[tuple[int, int]]:
    """Rows in blocks whose votes take little memory, for when only the winners are wanted. There is at least one."""
    return row_blocks(n_rows, _VOTES_AT_ONCE // n_classes + 1) or [(0, 0)]


def route(tree: Tree, x: Columns) -> Codes:
    """Return the node at which each row ends."""
    return Router.of(tree).ends(x)


@inner_kernel
def _child(tree: Tree, node: int, branch: int) -> int:
    child = int(tree.children[tree.child_start[node] + branch])
    return child if tree.child_start[child] < tree.child_start[child + 1] else ~child


@kernel
def _lay_out(tree: Tree, steps: Array) -> None:
    for node in range(steps.size):
        step, rule = steps[node], tree.rule_start[node]
        step.cut, step.column = np.nan, 0
        if rule < tree.rule_start[node + 1] and tree.cut_start[rule + 1] == tree.cut_start[rule] + 1:
            below, above = tree.branches[tree.branch_start[rule]] + 0, tree.branches[tree.branch_start[rule] + 1] + 0
            if below != NO_BRANCH and above != NO_BRANCH:
                step.cut, step.column = tree.cuts[tree.cut_start[rule]], tree.column[rule]
                step.below, step.above = _child(tree, node, below), _child(tree, node, above)


@kernel
def _send_rows(tree: Tree, roots: Ints, steps: Array, x: Ints, first_row: int, ends: Codes, moving: Array) -> None:
    """Many rows take one step each in turn, so that the processor need not wait for one row's next node."""
    places, nodes = moving[0], moving[1]
    for first in range(0, ends.shape[1], places.size):
        for index in range(ends.shape[0]):
            root, reached, n_moving = roots[index], ends[index], np.uint64(0)
            is_split = tree.child_start[root] < tree.child_start[root + 1]
            for place in range(first, min(first + places.size, reached.size) if is_split else 0):
                places[n_moving], nodes[n_moving] = place, root
                n_moving += np.uint64(reached[place] != NOT_SENT)
            while n_moving:
                n_before, n_moving = n_moving, np.uint64(0)
                for i in range(n_before):
                    row, node = places[i], nodes[i]
                    step, in_x = steps[node], np.uint64(first_row + row)
                    value, cut = column_at(x, step.column)[in_x], step.cut
                    child = step.below + (step.above - step.below) * (value > cut)
                    if (value != value) | (cut != cut):
                        branch = _branch_of(tree, x, np.uint64(node), in_x)
                        child = ~np.int64(node) if branch == NO_BRANCH else _child(tree, node + 0, branch)
                    places[n_moving], nodes[n_moving], reached[row] = row, child, ~child - root
                    n_moving += np.uint64(child >= 0)


@inner_kernel
def _branch_of(tree: Tree, x: Ints, node: np.uint64, row: np.uint64) -> int:
    """Unsigned positions spare the test for a negative one."""
    one = np.uint64(1)
    rule = np.uint64(tree.rule_start[node])
    while rule < np.uint64(tree.rule_start[node + one]):
        value = column_at(x, tree.column[rule])[row]
        if value == value:
            cut, end_cut = np.uint64(tree.cut_start[rule]), np.uint64(tree.cut_start[rule + one])
            slot = int(value) if cut == end_cut else int(value > tree.cuts[cut])
            while (cut := cut + one) < end_cut:
                slot += value > tree.cuts[cut]
            branch = int(tree.branches[np.uint64(tree.branch_start[rule] + slot)])
            if branch != NO_BRANCH:
                return branch
        rule += one
    return int(tree.fallback[node])
