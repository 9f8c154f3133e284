"""Grow one tree, depth first, working out each node's complexity on the way back up."""

import math
from typing import Any

from pyr_ch6.algorithms.rpart.partition import follow_primary, mark_rows, partition, place_rest
from pyr_ch6.algorithms.rpart.problem import (
    DATA_ORDER,
    LEFT,
    NO_SIDE,
    RIGHT,
    Control,
    Growth,
    Predictors,
    Response,
    Rows,
    Sample,
    Search,
    Sides,
)
from pyr_ch6.algorithms.rpart.search import MISLED, rank_splits
from pyr_ch6.algorithms.rpart.summary import summarise
from pyr_ch6.algorithms.rpart.surrogates import rank_surrogates
from pyr_ch6.runtime.arrays import Array, Bools, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel


@kernel
def grow(
    response: Response,
    predictors: Predictors,
    control: Control,
    search: Search,
    sample: Sample,
    held: Rows,
    growth: Growth,
    stop: Bools,
) -> bool:
    """Carry on from the newest node. Return False when ``growth`` needs more room, and True when done."""
    progress, nodes, lists, side = growth.progress[0], growth.nodes, sample.lists, sample.side
    keeps_rules, n_columns = not held.size, predictors.cost.size
    if not progress.n_nodes:
        _add_node(nodes, progress, 0, 1, 0, progress.n_rows, 0, held.size)
    while not stop[0]:
        index = progress.n_nodes - 1
        out_of_rules = progress.n_rules + 2 * n_columns > growth.rules.size
        out_of_sides = progress.n_sides + 2 * search.sides.size > growth.sides.size
        if index + 2 > nodes.size or (keeps_rules and (out_of_rules or out_of_sides)):
            return False
        node, home = nodes[index], lists[predictors.home if index else DATA_ORDER]
        n_present, moments = summarise(node, response, home, search)
        for k in range(response.n_classes if growth.class_weights.size else 0):
            growth.class_weights[index, k] = search.class_weights[k]
        if not index:
            node.ceiling = node.risk
            progress.alpha = progress.alpha if math.isnan(progress.cp) else progress.cp * node.risk
        alpha, present = progress.alpha, search.present[:n_present]
        ceiling = min(node.risk, node.ceiling)

        n_ranked = 0
        if node.end - node.start >= control.minsplit and ceiling > alpha and node.number >> control.maxdepth == 0:
            if progress.owes_lists == node.parent:
                # Put off until now, because it is wasted if both children are leaves.
                parent, progress.owes_lists = nodes[node.parent], -1
                drops = parent.n_left + parent.n_right < parent.end - parent.start
                for other in range(predictors.first_list, lists.shape[0]):
                    if other != predictors.home:
                        partition(lists[other], parent.start, parent.end, side, drops, sample.spare)
            capacity = control.maxcompete + 1 if keeps_rules else 1
            n_ranked = MISLED
            while n_ranked == MISLED:
                n_ranked = rank_splits(
                    node, present, progress, response, predictors, control, search, lists, capacity, moments, stop
                )
                moments = (moments[0], moments[1], math.inf)

        if n_ranked:
            if keeps_rules:
                _record(progress, n_ranked, search, predictors.level_start, growth.rules, growth.sides)
            primary = search.found[search.ranked[0]]
            rows = lists[predictors.list_of[primary.column]]
            left, right, n_unplaced = follow_primary(
                node, primary, search.sides, predictors, rows, held, response, side
            )
            if n_unplaced:
                mark_rows(node, index, home, held, sample.where)
            n_surrogates = 0
            if control.maxsurrogate and (keeps_rules or (n_unplaced and control.usesurrogate)):
                n_surrogates = rank_surrogates(
                    node, primary.column, left, right, response.weights, response.unit_weights,
                    predictors, control, search, lists, side,
                )  # fmt: skip
            if n_unplaced and control.usesurrogate:
                majority = NO_SIDE if left == right or not control.maxsurrogate else LEFT if left > right else RIGHT
                place_rest(
                    node,
                    primary.column,
                    n_surrogates,
                    majority,
                    control.usesurrogate,
                    search,
                    predictors.x,
                    rows,
                    held,
                    side,
                )
            if keeps_rules:
                _record(progress, n_surrogates, search, predictors.level_start, growth.rules, growth.sides)
            node.n_competitors, node.n_surrogates = n_ranked - 1, n_surrogates
            drops = n_unplaced > 0
            node.n_left, node.n_right = partition(
                lists[predictors.home], node.start, node.end, side, drops, sample.spare
            )
            node.held_left, node.held_right = partition(held, node.held_start, node.held_end, side, drops, sample.spare)
            progress.owes_lists = index
        else:
            node.complexity, node.subtree_risk = alpha, node.risk
            mark_rows(node, index, home, held, sample.where)
        if not _next_node(nodes, progress, n_ranked > 0):
            break
    for index in range(1, progress.n_nodes):
        nodes[index].complexity = min(nodes[index].complexity, nodes[nodes[index].parent].complexity)
    return True


@inner_kernel
def _record(progress: Any, n_ranked: int, search: Search, level_start: Ints, rules: Array, sides: Sides) -> None:
    for place in range(n_ranked):
        column = search.ranked[place]
        rules[progress.n_rules] = search.found[column]
        rules[progress.n_rules].sides_start = progress.n_sides
        progress.n_rules += 1
        for level in range(level_start[column], level_start[column + 1]):
            sides[progress.n_sides] = search.sides[level]
            progress.n_sides += 1


@inner_kernel
def _next_node(nodes: Array, progress: Any, was_split: bool) -> bool:
    """Add the next node in preorder, finishing the subtrees that end here. Return False if there is none."""
    alpha, new = progress.alpha, progress.n_nodes
    index = new - 1
    if not was_split:
        while index and nodes[nodes[index].parent].right:
            index = nodes[index].parent
            _set_complexity(nodes[index], nodes[index + 1], nodes[nodes[index].right], alpha)
        if not index:
            return False
        index = nodes[index].parent
    parent, left = nodes[index], nodes[index + 1]
    if was_split:
        number, start, held_start, gain = 2 * parent.number, parent.start, parent.held_start, parent.risk
    else:
        number, start, held_start, parent.right = left.number + 1, left.end, left.held_end, new
        gain = max((parent.risk - left.subtree_risk) / (left.subtree_splits + 1), parent.risk - left.risk)
    size, n_held = (parent.n_left, parent.held_left) if was_split else (parent.n_right, parent.held_right)
    _add_node(nodes, progress, index, number, start + 0, size + 0, held_start + 0, n_held + 0)
    # R's bound on what the child can still gain. It may stop a branch that pruning would keep.
    nodes[new].ceiling = min(parent.ceiling, gain) - alpha
    return True


@inner_kernel
def _add_node(
    nodes: Array, progress: Any, parent: int, number: int, start: int, size: int, held_start: int, n_held: int
) -> None:
    node = nodes[progress.n_nodes]
    node.parent, node.number, node.start, node.end = parent, number, start, start + size
    node.held_start, node.held_end = held_start, held_start + n_held
    node.right = node.n_competitors = node.n_surrogates = node.subtree_splits = 0
    progress.n_nodes += 1


@inner_kernel
def _set_complexity(node: Any, left: Any, right: Any, alpha: float) -> None:
    """The fall in risk per split, counting a child as a leaf if it would be pruned first."""
    weaker, stronger = (left, right) if right.complexity > left.complexity else (right, left)
    risk, n_splits = left.subtree_risk + right.subtree_risk, left.subtree_splits + right.subtree_splits + 1
    if (node.risk - risk) / n_splits > weaker.complexity:
        risk, n_splits = weaker.risk + stronger.subtree_risk, stronger.subtree_splits + 1
        if (node.risk - risk) / n_splits > stronger.complexity:
            risk, n_splits = left.risk + right.risk, 1
    node.complexity = (node.risk - risk) / n_splits
    if node.complexity <= alpha:
        risk, n_splits = node.risk, 0
    node.subtree_risk, node.subtree_splits = risk, n_splits
