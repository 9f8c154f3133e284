"""Error-based pruning: each subtree competes with a leaf, and with one of its own branches raised in its place."""

import math

import numpy as np

from pyr_ch6.algorithms.quinlan.descent import ROUNDING, count, count_and_keep, divide, next_child
from pyr_ch6.algorithms.quinlan.entropy import held
from pyr_ch6.algorithms.quinlan.grow import grow, is_interrupted
from pyr_ch6.algorithms.quinlan.work import C50, LEAF, NO_NODE, NUMBER, Work
from pyr_ch6.runtime.kernel import inner_kernel


@inner_kernel
def prune(work: Work) -> None:
    node, is_new = 0, True
    work.may_regrow[0] = work.method == C50 and not work.leaves_per_weight
    while not is_interrupted(work):
        if is_new:
            count_and_keep(work, node)
            divide(work, node)
        child = next_child(work, node)
        if child != NO_NODE:
            work.may_regrow[child] = work.may_regrow[node]
            node, is_new = child, True
            continue
        is_new = _settle(work, node)
        if not is_new:
            if node == 0:
                return
            node = work.parent[node]


@inner_kernel
def _settle(work: Work, node: int) -> bool:
    """Decide a node whose branches are pruned. Return whether one was raised, so that it needs pruning again."""
    as_leaf = work.cost[node] = _estimate(work, work.flow[node], work.errors[node])
    if work.column[node] == LEAF:
        return False
    as_tree, child = _estimate_of_branches(work, node), _branch_to_raise(work, node) if work.raises else NO_NODE
    raised = np.inf if child == NO_NODE else _estimate_if_raised(work, node, child)
    margin = 0.1 if work.method == C50 else 0.1 + ROUNDING
    if as_leaf <= min(as_tree, raised) + margin:
        work.column[node] = LEAF
        return False
    if raised > as_tree + margin:
        work.cost[node] = as_tree
        return False
    work.column[node], work.cut[node] = work.column[child], work.cut[child]
    work.first_child[node], work.n_children[node] = work.first_child[child], work.n_children[child]
    work.gain[node] = work.information[node] = np.nan  # They were those of other rows.
    if work.may_regrow[node] and work.weight[child] <= 0.95 * work.weight[node]:
        work.predicted[node] = work.predicted[child]  # For its empty leaves.
        grow(work, node, True)
    work.may_regrow[node], work.counts_rows[node] = False, work.counts_rows[child]
    return True


@inner_kernel
def _estimate(work: Work, weight: float, errors: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    if weight <= 0:
        return 0.0
    if errors < 1e-6 or (errors < 0.9999 and weight > 1 if work.method == C50 else errors < 1):
        without = weight * (1 - work.confidence ** (1 / weight))
        extra = without if errors < 1e-6 else without + errors * (_extra_errors(work, weight, 1.0) - without)
    else:
        extra = _extra_errors(work, weight, errors)
    return held(work, errors + held(work, extra))


@inner_kernel
def _extra_errors(work: Work, weight: float, errors: float) -> float:
    corrected, square = errors + 0.5, work.z * work.z
    if corrected >= weight:
        return max(weight - errors, 0.0) * (0.67 if work.method == C50 else 1.0)
    spread = work.z * math.sqrt(corrected * (1 - corrected / weight) + square / 4)
    return weight * (corrected + square / 2 + spread) / (weight + square) - errors


@inner_kernel
def _estimate_of_branches(work: Work, node: int) -> float:
    """C5.0 charges all the branches that are lighter than ``min_cases`` as one leaf."""
    pooled, total, pooled_weight, most = work.low, 0.0, 0.0, 0.0
    for k in range(work.n_classes):
        pooled[k] = 0.0
    for child in range(work.first_child[node], work.first_child[node] + work.n_children[node]):
        if not work.inflow[child]:
            continue
        if work.method == C50 and work.inflow[child] < work.min_cases:
            pooled_weight = held(work, pooled_weight + work.inflow[child])
            for k in range(work.n_classes):
                pooled[k] += work.class_flows[child * work.n_classes + k]
                most = max(most, pooled[k])
        else:
            total = held(work, total + work.cost[child])
    return held(work, total + _estimate(work, pooled_weight, held(work, pooled_weight - most)))


@inner_kernel
def _branch_to_raise(work: Work, node: int) -> int:
    """C4.5 tries the last heaviest branch. C5.0 tries the first heaviest of those that are worth it."""
    best, heaviest = NO_NODE, 0.0
    for child in range(work.first_child[node], work.first_child[node] + work.n_children[node]):
        weight, column = work.weight[child], work.column[child]
        if work.method == C50:
            repeats = column == work.column[node] and work.kinds[column] == NUMBER
            if column != LEAF and not repeats and weight > heaviest and weight >= 0.1 * work.weight[node]:
                best, heaviest = child, weight
        elif weight >= heaviest - ROUNDING:
            best, heaviest = NO_NODE if column == LEAF else child, weight
    return best


@inner_kernel
def _estimate_if_raised(work: Work, replaced: int, root: int) -> float:
    """Send all of a node's rows through one of its branches, and change nothing."""
    work.first[root], work.end[root] = work.first[replaced], work.end[replaced]
    node, is_new = root, True
    while not work.stop[0]:
        if is_new:
            count(work, node)
            divide(work, node)
        child = next_child(work, node)
        if child != NO_NODE:
            node, is_new = child, True
            continue
        if work.column[node] == LEAF:
            work.cost[node] = _estimate(work, work.flow[node], work.errors[node])
        else:
            work.cost[node] = _estimate_of_branches(work, node)
        if node == root:
            break
        node, is_new = work.parent[node], False
    return work.cost[root]  # type: ignore[no-any-return]
