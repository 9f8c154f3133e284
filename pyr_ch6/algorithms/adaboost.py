"""AdaBoost.M1 (Freund and Schapire 1996) and SAMME (Zhu et al. 2009) over rpart trees, as R's adabag does them."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pyr_ch6.algorithms.rpart.ensemble import Ensemble, require_room
from pyr_ch6.algorithms.rpart.fit import SampleFitter, fit_rpart, steps_per_tree
from pyr_ch6.algorithms.rpart.fitted import RpartTree, router_of
from pyr_ch6.algorithms.rpart.order import sort_rows
from pyr_ch6.algorithms.rpart.problem import Control
from pyr_ch6.algorithms.rpart.response import class_target
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.sums import r_sum
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.threads import Progress, run_tasks

Rule: TypeAlias = Literal["Breiman", "Freund", "Zhu"]

_MARGIN = 0.001  # R keeps a tree's error this far from 0 and from chance.
# How many samples in a row may fail to split: fewer for large data, where each takes longer and they differ less.
_FEWEST_TRIES, _MOST_TRIES, _CELLS_OF_TRIES = 100, 1000, 100_000_000


class Problem(NamedTuple):
    """``draws_folds`` takes the draws of R's cross-validation, which changes no tree."""

    x: Columns
    n_levels: Ints
    ordered: Bools
    y: Codes
    n_classes: int
    control: Control
    cp: float
    resamples: bool
    rule: Rule
    draws_folds: bool


class Boosted(NamedTuple):
    """``votes`` has a row per training row, and ``errors`` is the training error after each round."""

    trees: tuple[RpartTree, ...]
    weights: Floats
    votes: Floats
    errors: Floats


def boost(problem: Problem, n_rounds: int, rng: RRandom) -> Boosted:
    """It stops short of ``n_rounds`` only if no sample can be split any more."""
    x, y, n_rows = problem.x, problem.y, len(problem.y)
    sizes, grower = np.bincount(y, minlength=problem.n_classes), _Trees(problem, rng)
    # While a tree grows, an incomplete row may end elsewhere than it does as a new row.
    routes_twice = not problem.resamples and grower.has_gaps
    as_fitted = Tally(n_rows, sizes)
    as_new = Tally(n_rows, sizes) if routes_twice else as_fitted
    shares, trees, weights, errors = np.full(n_rows, 1 / n_rows), [], [], []
    with Progress("Boosting", n_rounds) as progress:
        for done in range(n_rounds):
            progress.show(done)
            tree = grower.on_sample(shares, progress, done) if problem.resamples else grower.on_weights(shares)
            if tree is None:
                break
            if not done:
                require_room(tree, n_rounds, "mfinal")
            predicted = routed = classes_from(tree, x) if problem.resamples or routes_twice else None
            if predicted is None or routes_twice:
                predicted = grower.fitted_classes(tree, routed)
            wrong = predicted != y
            weight, is_usable = _tree_weight(r_sum(shares[wrong]), problem)
            shares = shares * np.where(wrong, math.exp(weight), 1.0)
            shares = shares / r_sum(shares) if is_usable else np.full(n_rows, 1 / n_rows)
            as_fitted.add(predicted, weight)
            if routes_twice and routed is not None:
                as_new.add(routed, weight)
            trees.append(tree)
            weights.append(weight)
            errors.append(as_new.error(y))
    return Boosted(tuple(trees), np.array(weights), as_fitted.votes, np.array(errors))


def _tree_weight(error: float, problem: Problem) -> tuple[float, bool]:
    """Also whether the rows' weights carry on. After a perfect or useless tree they start afresh."""
    chance = 1 - 1 / problem.n_classes if problem.rule == "Zhu" else 0.5
    is_usable = 0 < error < chance
    error = error if is_usable else chance - _MARGIN if error else _MARGIN
    log_odds = math.log((1 - error) / error)
    if problem.rule == "Zhu":
        return log_odds + math.log(problem.n_classes - 1), is_usable
    return log_odds / 2 if problem.rule == "Breiman" else log_odds, is_usable


class _Trees:
    """Grows each round's tree. The columns are sorted once for all."""

    def __init__(self, problem: Problem, rng: RRandom) -> None:
        self.problem, self.rng, x = problem, rng, problem.x
        self.has_gaps = not np.isfinite(x.bounds).all()
        # rpart leaves out a row that lacks every predictor.
        self.is_kept = ~np.all([np.isnan(column) for column in x.arrays], axis=0) if self.has_gaps else None
        self.rows = None if self.is_kept is None or self.is_kept.all() else np.flatnonzero(self.is_kept)
        if problem.resamples:
            self.sorted = sort_rows(x, problem.n_levels, problem.ordered, None)
            target = class_target(problem.y, None)
            self.fitter = SampleFitter(self.sorted, target, problem.control, problem.cp, x.n_rows, keeps_classes=True)
        else:
            self.sorted = sort_rows(
                x if self.rows is None else x.take(self.rows), problem.n_levels, problem.ordered, True
            )
        self._draw_folds(x.n_rows if self.rows is None else len(self.rows))  # R first fits a tree that it discards.

    def _draw_folds(self, n_rows: int) -> None:
        self.rng.indices(n_rows, n_rows)

    def on_weights(self, shares: Floats) -> RpartTree:
        problem, rows = self.problem, slice(None) if self.rows is None else self.rows
        if problem.draws_folds:
            self._draw_folds(self.sorted.x.n_rows)
        return fit_rpart(self.sorted, class_target(problem.y[rows], shares[rows]), problem.control, problem.cp)

    def on_sample(self, shares: Floats, progress: Progress, done: int) -> RpartTree | None:
        """As in R, a tree without a split is drawn again."""
        problem, x = self.problem, self.problem.x
        cells, steps = (
            x.n_rows * len(x) * max(problem.n_classes // 10, 1),
            steps_per_tree(self.sorted, problem.n_classes),
        )
        for _ in range(min(max(_CELLS_OF_TRIES // cells, _FEWEST_TRIES), _MOST_TRIES)):
            progress.show(done)
            rows = self.rng.weighted_indices(shares, x.n_rows, replace=True)
            if self.rows is not None and self.is_kept is not None:
                rows = rows[self.is_kept[rows]]
            if not len(rows):
                continue
            if problem.draws_folds:
                self._draw_folds(len(rows))
            (tree,) = run_tasks(self.fitter.fit, [rows], label="Growing a tree", steps=steps)
            if tree and tree.n_leaves > 1:
                return tree
        return None

    def fitted_classes(self, tree: RpartTree, routed: Codes | None) -> Codes:
        """Those of the nodes where the rows ended as the tree grew, or else ``routed``."""
        classes: Codes = tree.nodes.value.astype(np.int32)[tree.where]
        if self.rows is None or routed is None:
            return classes
        every_row = routed.copy()
        every_row[self.rows] = classes
        return every_row


def classes_from(tree: RpartTree, x: Columns) -> Codes:
    return tree.nodes.value.astype(np.int32).take(router_of([tree]).ends(x))


class Tally:
    """Each row's votes so far, and its leader. ``sizes`` are those of the classes in training."""

    def __init__(self, n_rows: int, sizes: Ints) -> None:
        self.votes, precedence = np.zeros((n_rows, len(sizes))), _precedence(sizes)
        self._row_starts, self._ranks = np.arange(n_rows) * len(sizes), precedence.argsort()
        self._leaders, self._most = np.full(n_rows, precedence[0]), np.zeros(n_rows)

    def add(self, classes: Codes, weight: float) -> None:
        """A tree's weight is above 0, so only the class that it predicts can take the lead."""
        cells = self._row_starts + classes
        self.votes.ravel()[cells] = votes = self.votes.take(cells) + weight
        precedes = self._ranks.take(classes) < self._ranks.take(self._leaders)
        self._leaders += ((votes > self._most) | ((votes == self._most) & precedes)) * (classes - self._leaders)
        np.maximum(self._most, votes, out=self._most)

    def error(self, y: Codes) -> float:
        # In R's form, whose rounding decides how an error such as 1 in 800 prints.
        return 1 - np.count_nonzero(self._leaders == y) / len(y)


def _precedence(sizes: Ints) -> Codes:
    """A tie goes to the class that was largest in training, and then to the first."""
    return np.argsort(-sizes, kind="stable").astype(np.int32)


def winners(votes: Floats, sizes: Ints) -> Codes:
    precedence = _precedence(sizes)
    return precedence.take(votes.take(precedence, axis=1).argmax(axis=1))


def tallies(ensemble: Ensemble, weights: Floats, sizes: Ints, x: Columns) -> Iterator[Tally]:
    """One tally of these rows, after each tree in turn."""
    tally = Tally(x.n_rows, sizes)
    for tree, ends, weight in zip(ensemble.trees, ensemble.ends(x), weights.tolist(), strict=True):
        tally.add(tree.nodes.value.astype(np.int32).take(ends), weight)
        yield tally


def importance(trees: Sequence[RpartTree], weights: Floats, n_columns: int) -> Floats:
    """By column: the improvement of its primary splits times their trees' weights, as a percentage."""
    totals = np.zeros(n_columns)
    for tree, weight in zip(trees, weights, strict=True):
        primary = tree.split_start[:-1][tree.nodes.is_inner]
        totals += weight * np.bincount(tree.splits.column[primary], tree.splits.improve[primary], n_columns)
    return 100 * totals / (totals.sum() or 1)
