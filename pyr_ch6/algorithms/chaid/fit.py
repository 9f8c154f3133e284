"""Grow a CHAID tree."""

import math
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.chaid import merge
from pyr_ch6.algorithms.chaid.bins import Categories, categories_of
from pyr_ch6.algorithms.chaid.bonferroni import log_multiplier
from pyr_ch6.algorithms.ordered_levels import with_levels_for_cuts
from pyr_ch6.algorithms.split_tests import CHI_SQUARED, SplitTests
from pyr_ch6.algorithms.tails import TIE
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.threads import run_tasks
from pyr_ch6.tree.class_tree import ClassTree, Split, tree_of
from pyr_ch6.tree.tree import NO_BRANCH, starts


class Control(NamedTuple):
    alpha_merge: float
    alpha_split: float
    exhaustive: bool
    bonferroni: bool
    bins: int
    minsplit: float
    minbucket: float
    maxdepth: int


class ChaidTree(NamedTuple):
    """``tests`` has the adjusted p-values. ``df`` and ``log_multiplier`` are also by inner node."""

    tree: ClassTree
    where: Codes
    tests: SplitTests
    df: Ints
    log_multiplier: Floats


class _Choice(NamedTuple):
    predictor: int
    statistic: float
    df: float
    log_p: float
    log_multiplier: float


def fit_chaid(
    x: Columns, n_levels: Ints, ordered: Bools, y: Codes, n_classes: int, weights: Floats | None, control: Control
) -> ChaidTree:
    """Factors are level codes, numbers have 0 ``n_levels``, and NaN is missing. ``weights`` are frequencies."""
    categories = categories_of(x, n_levels, weights, control.bins)

    def grow(_: int, stop: Bools) -> ChaidTree:
        merger = merge.new_merger(
            categories.edge_start + 2 * np.arange(len(x) + 1),
            n_classes,
            n_rows=x.n_rows,
            slots=categories.slots,
            ordered=ordered | (n_levels == 0),
            exhaustive=control.exhaustive,
            stop=stop,
        )
        return _grow(merger, categories, n_levels, y, weights, control)

    steps = categories.slots.size + n_classes * int(n_levels @ n_levels)
    return run_tasks(grow, [0], label="Growing the tree", steps=steps)[0]


def _grow(
    merger: merge.Merger, categories: Categories, n_levels: Ints, y: Codes, weights: Floats | None, control: Control
) -> ChaidTree:
    splits: list[Split | None] = []
    class_weights, choices, saw_missing = [], [], []
    where = np.empty(merger.n_rows, dtype=np.int32)
    # A node's rows, its depth, and its parent's list of children.
    waiting: list[tuple[Ints, int, list[int]]] = [(np.arange(merger.n_rows), 0, [])]
    while waiting:
        rows, depth, siblings = waiting.pop()
        siblings.append(len(splits))
        own_y, own_weights = y.take(rows), np.ones(len(rows)) if weights is None else weights.take(rows)
        counts = np.bincount(own_y, own_weights, merger.n_classes)
        class_weights.append(counts)
        may_split = depth < control.maxdepth and np.count_nonzero(counts) > 1 and counts.sum() >= control.minsplit
        choice = None
        if may_split:
            log_alpha = math.log(control.alpha_merge)
            merge.merge_predictors(merger.address, rows, own_y, own_weights, log_alpha, control.minbucket)
            choice = None if merger.stop[0] else _choose(merger, control)
        if choice is None:
            where[rows] = len(splits)
            splits.append(None)
            continue
        column = choice.predictor
        group_of = merger.group_of[merger.slot_start[column] : merger.slot_start[column + 1]]
        edges = categories.edges[categories.edge_start[column] : categories.edge_start[column + 1]]
        split, branch_of = _split(column, group_of, edges if merger.ordered[column] else None)
        branches = branch_of.take(merger.slots[column].take(rows))
        if split.fallback == NO_BRANCH:
            sizes = np.bincount(branches + 1, own_weights)[1:]
            split = split._replace(fallback=int(sizes.argmax()))
        branches[branches == NO_BRANCH] = split.fallback  # Rows of weight 0.
        by_branch, bounds = rows.take(branches.argsort(kind="stable")), starts(np.bincount(branches)).tolist()
        children: list[int] = []
        waiting += [(by_branch[bounds[k - 1] : bounds[k]], depth + 1, children) for k in range(len(bounds) - 1, 0, -1)]
        splits.append(split._replace(children=children))
        choices.append(choice)
        saw_missing.append(group_of[-1] != merge.ABSENT)

    table = np.array(class_weights)
    _, statistic, df, log_p, log_multipliers = np.array(choices).reshape(-1, len(_Choice._fields)).T.copy()
    return ChaidTree(
        ClassTree(tree_of(with_levels_for_cuts(splits, n_levels)), table, table.argmax(axis=1).astype(np.int32)),
        where,
        SplitTests(np.full(len(df), CHI_SQUARED), statistic, log_p, np.array(saw_missing, dtype=np.bool_)),
        df.astype(np.int64),
        log_multipliers,
    )


def _choose(merger: merge.Merger, control: Control) -> _Choice | None:
    """The first predictor with the smallest adjusted p-value, if that is significant."""
    best, limit = None, math.log(control.alpha_split)
    for predictor in np.flatnonzero(merger.tests[:, merge.LOG_P] <= limit).tolist():
        statistic, df, log_p, n_categories, n_groups, floating = merger.tests[predictor].tolist()
        if n_groups < 2 or log_p > limit:
            continue
        kind = bool(merger.ordered[predictor]), bool(floating), control.exhaustive
        penalty = log_multiplier(int(n_categories), int(n_groups), *kind) if control.bonferroni else 0.0
        if log_p + penalty <= limit:
            best = _Choice(predictor, statistic, df, log_p + penalty, penalty)
            limit = best.log_p * (1 + TIE) - TIE
    return best


def _split(column: int, group_of: Codes, edges: Floats | None) -> tuple[Split, Array]:
    """The rule, as yet without children, and the branch of each slot. Only an ordered predictor has ``edges``."""
    present = group_of != merge.ABSENT
    groups = np.unique(group_of[present])
    branch_of = np.where(present, groups.searchsorted(group_of), NO_BRANCH).astype(np.int16)
    fallback = int(branch_of[-1])
    if edges is None:
        return Split(column, (), branch_of[:-1], (), fallback), branch_of
    # A bin that the node lacks goes with the next one that it has, or else with the last.
    seen = np.flatnonzero(present[:-1])
    last_of_branch = seen[np.flatnonzero(np.diff(branch_of[seen]))]
    branch_of[:-1] = last_of_branch.searchsorted(np.arange(len(edges) + 1))
    if not len(last_of_branch):  # Missing values against all others.
        return Split(column, [math.inf], [0, NO_BRANCH], (), fallback), branch_of
    cuts = np.maximum(edges[last_of_branch], np.finfo(np.float64).min)
    return Split(column, cuts, np.arange(len(cuts) + 1), (), fallback), branch_of
