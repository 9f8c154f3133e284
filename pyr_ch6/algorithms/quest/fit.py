"""Grow a QUEST tree and one for each fold, and keep the subtree that cross-validation chooses."""

import math
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.ordered_levels import with_levels_for_cuts
from pyr_ch6.algorithms.quest.grow import Control, Problem, grow, new_grower
from pyr_ch6.algorithms.quest.prune import Ladder, ladder_of
from pyr_ch6.algorithms.quest.state import LEAF, Grower
from pyr_ch6.algorithms.split_tests import SplitTests
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.simd import WIDTH
from pyr_ch6.runtime.threads import run_tasks
from pyr_ch6.tree.class_tree import ClassTree, Split, tree_of
from pyr_ch6.tree.tree import NO_BRANCH, starts

_LARGEST_EXPONENT = 1_000
_NO_FOLD = -1


class Subtrees(NamedTuple):
    """The nested subtrees, from the root alone to the largest. Costs and errors are shares of the rows.

    ``cost`` is the least cost of a leaf at which the subtree is best.
    """

    leaves: Ints
    cost: Floats
    error: Floats
    xerror: Floats
    xstd: Floats


class QuestTree(NamedTuple):
    """Without cross-validation, ``subtrees`` is None and the tree is not pruned."""

    tree: ClassTree
    where: Codes
    tests: SplitTests
    subtrees: Subtrees | None


class _Layout(NamedTuple):
    """The data's row for each of the grower's, its column for each predictor, and what each number was scaled by."""

    rows: Ints
    columns: Ints
    scales: Floats


def fit_quest(
    x: Columns,
    n_levels: Ints,
    ordered: Bools,
    y: Codes,
    n_classes: int,
    control: Control,
    folds: Ints | None,
    se: float,
) -> QuestTree:
    """``n_levels`` is 0 for numbers. NaN is missing, and no value is infinite."""
    problem, layout = _arrange(
        x, n_levels * ~ordered, y, np.zeros(x.n_rows, dtype=np.int64) if folds is None else folds
    )
    fold_sizes = np.bincount(problem.fold_of)
    idle: list[Grower] = []
    whole: list[Grower] = []

    def grow_without(fold: int, stop: Bools) -> tuple[Ladder, Ints]:
        try:
            grower = idle.pop()
        except IndexError:
            grower = new_grower(problem, control)
        n_nodes = grow(grower, fold, stop)
        if stop[0]:
            raise CancelledError
        tried = ladder_of(grower.parent[:n_nodes], grower.errors[:n_nodes]), grower.held_out_errors[:n_nodes].copy()
        (whole if fold == _NO_FOLD else idle).append(grower)
        return tried

    steps = (len(fold_sizes) + 1) * x.n_rows * len(x) * math.log2(x.n_rows)
    tasks = [*range(len(fold_sizes) if len(fold_sizes) > 1 else 0), _NO_FOLD]
    *tried, (ladder, _) = run_tasks(grow_without, tasks, label="Growing trees", steps=steps)
    grower, n_nodes = whole[0], len(ladder.lowest)
    subtrees, is_inner = None, grower.predictor[:n_nodes] != LEAF
    if tried:
        costs = np.unique(ladder.lowest)
        subtrees = _cross_validate(ladder, costs, grower.errors[:n_nodes], tried, fold_sizes)
        best = subtrees.xerror.argmin()
        chosen = (subtrees.xerror <= subtrees.xerror[best] + se * subtrees.xstd[best]).argmax()
        is_inner = ladder.lowest > costs[::-1][chosen]
    return QuestTree(*_assemble(grower, is_inner, layout, n_levels, n_classes), subtrees)


def _arrange(x: Columns, n_levels: Ints, y: Codes, folds: Ints) -> tuple[Problem, _Layout]:
    rows, numeric, factors = y.argsort(kind="stable"), np.flatnonzero(n_levels == 0), np.flatnonzero(n_levels)
    # Scaling by a power of two is exact, and keeps squares from overflowing or vanishing.
    largest = [np.fmax.reduce(np.abs(x[column]), initial=0.0) for column in numeric.tolist()]
    scales = np.ldexp(1.0, np.clip(-np.frexp(largest)[1], -_LARGEST_EXPONENT, _LARGEST_EXPONENT))
    with_spare_rows = np.concatenate([rows, np.zeros(WIDTH, dtype=np.int64)])
    numbers = Columns([x[column] for column in numeric.tolist()], x.n_rows).by_rows().take(with_spare_rows, axis=0)
    numbers *= scales
    slot_start = starts(n_levels[factors] + 1)
    slots = np.empty((x.n_rows, len(factors)), dtype=np.int32)
    for place, column in enumerate(factors.tolist()):
        slots[:, place] = np.fmin(x[column], n_levels[column]) + slot_start[place]
    problem = Problem(numbers, slots.take(rows, axis=0), slot_start, y[rows], folds[rows])
    return problem, _Layout(rows, np.concatenate([numeric, factors]), scales)


def _cross_validate(
    ladder: Ladder, costs: Floats, errors: Ints, tried: list[tuple[Ladder, Ints]], fold_sizes: Ints
) -> Subtrees:
    n = int(fold_sizes.sum())
    # Each subtree stands for the geometric middle of the costs at which it is best.
    typical = np.append(np.sqrt(costs[:-1] * costs[1:]), np.finfo(np.float64).max)
    wrong = np.zeros(len(costs))
    for (own, held_out_errors), size in zip(tried, fold_sizes.tolist(), strict=True):
        wrong += own.leaf_totals(held_out_errors, typical * (1 - size / n))
    xerror = wrong[::-1] / n
    return Subtrees(
        ladder.leaf_totals(np.ones_like(errors), costs)[::-1].astype(np.int64),
        costs[::-1] / n,
        ladder.leaf_totals(errors, costs)[::-1] / n,
        xerror,
        np.sqrt(xerror * (1 - xerror) / n),
    )


def _assemble(
    g: Grower, is_inner: Bools, layout: _Layout, n_levels: Ints, n_classes: int
) -> tuple[ClassTree, Codes, SplitTests]:
    """The part of the grown tree in which only these nodes split."""
    kept = np.flatnonzero(np.append(True, is_inner[g.parent[1 : len(is_inner)]]))
    inner = is_inner[kept]
    parents = kept.searchsorted(g.parent[kept[1:]])
    children = iter((parents.argsort(kind="stable") + 1).reshape(-1, 2))

    splits: list[Split | None] = [None] * len(kept)
    saw_missing = []
    for place, node in zip(np.flatnonzero(inner).tolist(), kept[inner].tolist(), strict=True):
        predictor, rows = g.predictor[node], g.rows[g.start[node] : g.end[node]]
        if (factor := predictor - g.n_numbers) < 0:
            cuts, branches = [g.cut[node] / layout.scales[predictor]], np.arange(2)
            saw_missing.append(np.isnan(g.numbers[rows, predictor]).any())
        else:
            levels = g.slots[rows, factor] - g.slot_start[factor]
            sides = np.full(g.slot_start[factor + 1] - g.slot_start[factor], NO_BRANCH, dtype=np.int16)
            sides[levels] = np.arange(len(rows)) >= g.end[node + 1] - g.start[node]
            cuts, branches = [], sides[:-1]
            saw_missing.append(sides[-1] != NO_BRANCH)
        splits[place] = Split(layout.columns[predictor], cuts, branches, next(children), g.fallback[node])

    # The leaves' stretches of rows follow one another.
    leaf_of = np.repeat(np.flatnonzero(~inner), g.end[kept[~inner]] - g.start[kept[~inner]])
    where = np.empty(len(leaf_of), dtype=np.int32)
    where[layout.rows[g.rows]] = leaf_of
    counts = np.bincount(leaf_of * n_classes + g.y[g.rows], minlength=len(kept) * n_classes).reshape(-1, n_classes)
    for child, parent in zip(range(len(kept) - 1, 0, -1), parents[::-1].tolist(), strict=True):
        counts[parent] += counts[child]
    routing = tree_of(with_levels_for_cuts(splits, n_levels))
    tree = ClassTree(routing, counts.astype(np.float64), counts.argmax(axis=1).astype(np.int32))
    tests = (values[kept[inner]] for values in (g.test, g.statistic, g.log_p))
    return tree, where, SplitTests._make([*tests, np.array(saw_missing, dtype=np.bool_)])
