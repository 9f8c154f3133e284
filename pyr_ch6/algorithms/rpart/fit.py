"""Fit a tree and its cross-validation folds, or trees on samples of the rows."""

from dataclasses import replace

import numpy as np

from pyr_ch6.algorithms.rpart.assemble import assemble
from pyr_ch6.algorithms.rpart.cptable import Fold, FoldTree, cross_validate
from pyr_ch6.algorithms.rpart.fitted import RpartTree
from pyr_ch6.algorithms.rpart.grower import NO_ROWS, Growers
from pyr_ch6.algorithms.rpart.order import SortedRows
from pyr_ch6.algorithms.rpart.problem import Control, Response
from pyr_ch6.algorithms.rpart.response import Target
from pyr_ch6.algorithms.rpart.search import NEGLIGIBLE
from pyr_ch6.rmath.sums import plain_sum
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.threads import run_tasks

# Each thread's lists take half the data's memory. This keeps the total within three times the data.
_MOST_THREADS = 3
_SMALL_LISTS = 2_000_000


def fit_rpart(
    rows: SortedRows, target: Target, control: Control, cp: float, fold_of_row: Ints | None = None
) -> RpartTree:
    """Grow R's tree. ``fold_of_row`` has fold numbers from 0, or is None to skip cross-validation."""
    response = target.response
    growers = Growers(rows, control, response.n_classes, rows.x.n_rows, keeps_classes=True)
    total_weight = float(rows.x.n_rows) if response.unit_weights else plain_sum(response.weights)
    with growers.lent() as grower:
        alpha = cp * grower.root_risk(response)
    folds = [] if fold_of_row is None else _folds(fold_of_row, response, total_weight, alpha)
    main: list[tuple[RpartTree, Floats]] = []

    def grow(job: tuple[Fold, float], stop: Bools) -> FoldTree:
        fold, largest_improve = job
        with growers.lent() as grower:
            grown = grower.without(fold.held_out, response, fold.alpha, largest_improve, stop)
            fold_tree = FoldTree.of(grown, fold.held_out)
            if fold.held_out is NO_ROWS and not stop[0]:
                main.append(assemble(grown, target, rows, control.usesurrogate))
            return fold_tree

    def grow_all(jobs: list[tuple[Fold, float]]) -> list[FoldTree]:
        most_threads = _MOST_THREADS if rows.lists.size > _SMALL_LISTS else None
        steps = len(jobs) * steps_per_tree(rows, response.n_classes)
        return run_tasks(grow, jobs, label="Growing trees", steps=steps, most_threads=most_threads)

    whole, *trees = grow_all([(fold, 0.0) for fold in (Fold(NO_ROWS, 1.0, alpha), *folds)])
    # R ignores splits that are tiny beside the largest in any earlier tree. Regrow the rare fold that used one.
    largest = whole.largest_improve
    for position, fold in enumerate(folds):
        if trees[position].smallest_improve <= largest * NEGLIGIBLE:
            (trees[position],) = grow_all([(fold, largest)])
        largest = max(largest, trees[position].largest_improve)

    del grower
    growers.free()
    ((tree, complexities),) = main
    if not folds:
        return tree
    return replace(tree, cptable=cross_validate(tree, complexities, folds, trees, response, total_weight))


class SampleFitter:
    """Fits trees to draws of the rows, on any number of threads. Each is R's tree for the drawn rows in their order."""

    def __init__(
        self, rows: SortedRows, target: Target, control: Control, cp: float, most_draws: int, keeps_classes: bool
    ) -> None:
        """``target`` is that of all rows. Unless they ``keeps_classes``, the trees have no tables by node and class."""
        self._rows, self._target, self._usesurrogate, self._cp = rows, target, control.usesurrogate, float(cp)
        self._growers = Growers(rows, control, target.response.n_classes, most_draws, keeps_classes)

    def fit(self, drawn: Array, stop: Bools) -> RpartTree | None:
        """None once ``stop`` is set."""
        drawn = drawn.astype(np.uint32)
        target = self._target.of_sample(drawn)
        with self._growers.lent() as grower:
            grown = grower.on_sample(drawn, target, self._cp, stop)
            return None if stop[0] else assemble(grown, target, self._rows, self._usesurrogate)[0]


def steps_per_tree(rows: SortedRows, n_classes: int) -> float:
    subsets = 2.0 ** min(int((rows.n_levels * ~rows.ordered).max()), 60) if n_classes > 2 else 0
    return 4 * (rows.x.n_rows * len(rows.x) + subsets) * max(n_classes // 10, 1)


def _folds(fold_of_row: Ints, response: Response, total_weight: float, alpha: float) -> list[Fold]:
    folds, previous_weight = [], total_weight
    by_fold = fold_of_row.astype(np.min_scalar_type(fold_of_row.max())).argsort(kind="stable").astype(np.uint32)
    start = 0
    for fold, size in enumerate(np.bincount(fold_of_row).tolist()):
        weight = len(by_fold) - size if response.unit_weights else plain_sum(response.weights[fold_of_row != fold])
        shrink = weight / previous_weight if previous_weight else np.nan
        alpha *= shrink
        folds.append(Fold(by_fold[start : start + size], float(shrink), float(alpha)))
        start, previous_weight = start + size, weight
    return folds
