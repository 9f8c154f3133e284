"""C5.0's last pass over a tree: level sets lose what is ruled out above them, and leaves of one class merge."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import single
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.tree.class_tree import ClassTree
from pyr_ch6.tree.tree import NO_BRANCH, Tree, starts


class C50Tree(NamedTuple):
    """``weights`` are the nodes', which C5.0 sums in single precision."""

    tree: ClassTree
    weights: Floats

    @property
    def size(self) -> int:
        """The leaves that have rows."""
        return int(np.count_nonzero(self.tree.is_leaf & (self.weights >= 0.05)))


def tidied(grown: C50Tree, n_levels: Ints, ordered: Bools, groups_levels: bool, is_first: bool) -> C50Tree:
    """It overwrites ``grown``. ``is_first`` is false for the later trees of a boosting."""
    tree, routing = grown.tree, grown.tree.routing
    if not (n_levels[routing.column] > 2).any():
        return grown
    class_weights, weights = tree.class_weights, grown.weights
    is_kept, parents = np.ones(routing.n_nodes, dtype=np.bool_), tree.parents
    scratch = np.empty(routing.n_nodes, dtype=np.int64), np.zeros((class_weights.shape[1], 2), dtype=np.int64)
    _tidy(routing, parents, tree.predicted, class_weights, weights, ordered, groups_levels, is_first, is_kept, *scratch)
    # Only leaves are dropped, so the rules stay.
    kept = np.flatnonzero(is_kept)
    routing = routing._replace(
        child_start=starts(np.bincount(parents[kept[1:]], minlength=len(is_kept))[kept]),
        children=kept.searchsorted(routing.children[is_kept[routing.children]]),
        rule_start=routing.rule_start[np.append(kept, len(is_kept))],
        fallback=routing.fallback[kept],
    )
    return C50Tree(ClassTree(routing, class_weights[kept], tree.predicted[kept]), weights[kept])


@kernel
def _tidy(
    tree: Tree,
    parents: Ints,
    predicted: Codes,
    class_weights: Floats,
    weights: Floats,
    ordered: Bools,
    groups_levels: bool,
    is_first: bool,
    is_kept: Bools,
    branch_of: Ints,
    first_like: Ints,
) -> None:
    """Sibling leaves merge by class. Without groups of levels, the empty ones stay apart from the others."""
    for node in range(parents.size):
        rule, first, end = tree.rule_start[node], tree.child_start[node], tree.child_start[node + 1]
        if first == end or tree.branch_start[rule + 1] - tree.branch_start[rule] <= 2:
            continue
        slots, is_ordered = range(tree.branch_start[rule], tree.branch_start[rule + 1]), ordered[tree.column[rule]]
        if groups_levels or is_ordered:
            _rule_out_levels(tree, parents, branch_of, node)
        last_has_levels, n_branches = False, 0
        for slot in slots:
            last_has_levels |= tree.branches[slot] == end - first - 1
        for place in range(first, end):
            child = like = tree.children[place]
            is_empty = weights[child] == 0
            if not is_ordered and tree.child_start[child] == tree.child_start[child + 1]:
                if groups_levels and is_empty and place == end - 1 and not last_has_levels:
                    is_kept[child] = False
                    continue
                if groups_levels or is_first or is_empty:
                    kind = predicted[child], int(is_empty and not groups_levels)
                    if first_like[kind] and parents[first_like[kind]] == node:
                        like = first_like[kind]
                    first_like[kind] = like
            if like == child:
                branch_of[child], n_branches = n_branches, n_branches + 1
                continue
            branch_of[child], is_kept[child] = branch_of[like], False
            weights[like] = single(weights[like] + weights[child])
            for k in range(class_weights.shape[1]):
                class_weights[like, k] = single(class_weights[like, k] + class_weights[child, k])
        for slot in slots:
            if tree.branches[slot] != NO_BRANCH:
                tree.branches[slot] = branch_of[tree.children[first + tree.branches[slot]]]


@inner_kernel
def _rule_out_levels(tree: Tree, parents: Ints, branch_of: Ints, node: int) -> None:
    """Keep only the levels that the nearest test above on the same column sends this way."""
    rule = tree.rule_start[node]
    while node:
        above = tree.rule_start[parents[node]]
        if tree.column[above] == tree.column[rule]:
            for level in range(tree.branch_start[rule + 1] - tree.branch_start[rule]):
                if tree.branches[tree.branch_start[above] + level] != branch_of[node]:
                    tree.branches[tree.branch_start[rule] + level] = NO_BRANCH
            return
        node = parents[node]
