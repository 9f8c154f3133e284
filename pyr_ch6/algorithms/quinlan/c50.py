"""Fit C5.0: one tree, or several by its own kind of boosting."""

import math
from typing import Literal, NamedTuple

import numpy as np

from pyr_ch6.algorithms.quinlan.builder import Builder, Problem
from pyr_ch6.algorithms.quinlan.classify import Precision, spans_of, spread_rows
from pyr_ch6.algorithms.quinlan.global_prune import prune_globally
from pyr_ch6.algorithms.quinlan.tidy import C50Tree, tidied
from pyr_ch6.algorithms.quinlan.work import C50, MISSING
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.threads import Progress, run_tasks

_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
_DEVIATES = (4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)
_WHILE_FITTING = Precision(True, 1e-4, 0.01)

Ending = Literal["", "accurate", "inaccurate"]


class Control(NamedTuple):
    trials: int
    min_cases: float
    confidence: float
    groups_levels: bool
    prunes_globally: bool
    stops_early: bool
    is_weighted: bool


class C50Fit(NamedTuple):
    """All the trees that were grown, of which the first ``n_used`` vote, and how they do on the training rows.

    Parameters
    ----------
    n_before_stop, ending
        If boosting stopped early: how many trees were good, and what the last one was.
    errors
        Each voting tree's number of wrong rows and then, if there are several, the vote's.
    confusion
        By true class and vote.
    n_tested
        Per column, the rows that meet a test on it and have a value.
    """

    trees: tuple[C50Tree, ...]
    n_used: int
    n_before_stop: int
    ending: Ending
    n_rows: int
    errors: Ints
    confusion: Ints
    n_tested: Ints


class _Verdict(NamedTuple):
    """A tree's class for each training row, and that class's share. ``met`` is as for ``spread_rows``."""

    classes: Codes
    shares: Array
    met: Bools


def fit_c50(problem: Problem, control: Control) -> C50Fit:
    fitting, trees, errors = _Fitting(problem, control), list[C50Tree](), list[int]()
    n_good, first = 0, None
    ending: Ending = ""
    with Progress("Boosting", control.trials if control.trials > 1 else None) as progress:
        while len(trees) < control.trials and not ending:
            trees.append(fitting.next_tree())
            verdict = fitting.judge(trees[-1])
            first = first or verdict
            ending = fitting.reweigh(trees, verdict) if len(trees) < control.trials else ""
            if ending != "inaccurate" or not n_good:
                n_good += 1
                errors.append(int(np.count_nonzero(verdict.classes != problem.y)))
                if control.trials > 1:
                    fitting.accept(verdict)
            progress.show(len(trees))
    assert first is not None
    n_used = 1 if n_good <= 2 and control.stops_early else n_good
    voted, met = (first.classes, first.met) if n_used == 1 else (winners(fitting.votes, trees[0]), fitting.met)
    n_classes = problem.n_classes
    confusion = np.bincount(problem.y.astype(np.int64) * n_classes + voted, minlength=n_classes**2)
    n_tested = np.array([np.count_nonzero(rows) for rows in met])
    errors = errors[:n_used] + [int(np.count_nonzero(voted != problem.y))] * (n_used > 1)
    evaluation = (len(voted), np.array(errors), confusion.reshape(n_classes, -1), n_tested)
    return C50Fit(tuple(trees), n_used, n_good, ending, *evaluation)


def winners(scores: Array, tree: C50Tree | None = None) -> Codes:
    """Each row's first highest class. With a tree, a tie goes to its root's class if that is among the tied."""
    best: Codes = scores.argmax(axis=1).astype(np.int32)
    if tree is not None:
        root_class = tree.tree.predicted[0]
        best[scores[:, root_class] == scores[np.arange(len(scores)), best]] = root_class
    return best


class _Fitting:
    def __init__(self, problem: Problem, control: Control) -> None:
        self.problem, self.control = problem, control
        confidence, weights = _single(control.confidence), _in_single(problem.weights)
        self.builder = Builder(
            problem._replace(weights=_in_single(weights / weights.mean())),
            C50,
            min_cases=_single(control.min_cases),
            confidence=confidence,
            z=float(np.interp(confidence, _CONFIDENCES, _DEVIATES)),
            groups_levels=control.groups_levels,
            leaves_per_weight=0.0,
            unit_weights=not control.is_weighted,
            prunes=True,
            raises=True,
        )
        self.work, self.rows = self.builder.work, np.arange(len(problem.y))
        self.is_active: Bools | None = None
        self.votes = np.zeros((len(problem.y), problem.n_classes), dtype=np.float32)
        self.met = np.zeros(self.work.codes.shape, dtype=np.bool_)
        self.has_gaps = self.work.codes.min(axis=1) == MISSING
        self.shrinkage = 1.0

    def next_tree(self) -> C50Tree:
        def build(_: None, stop: Bools) -> None:
            self.builder.build(stop, self.is_active)
            if self.control.prunes_globally and not stop[0]:
                prune_globally(self.work.address, self._error_budget())

        run_tasks(build, [None], label="Growing", steps=self.builder.steps)
        is_first, problem = not self.work.leaves_per_weight, self.problem
        return tidied(self._read(), problem.n_levels, problem.ordered, self.control.groups_levels, is_first)

    def _read(self) -> C50Tree:
        tree, nodes = self.builder.read()
        return C50Tree(tree, self.work.weight[nodes])

    def _error_budget(self) -> float:
        work, errors = self.work, prune_globally(self.work.address, 0.0)
        if self.has_gaps.any() and self.has_gaps[(grown := self._read()).tree.routing.column].any():
            errors = _single(work.weights[self.judge(grown).classes != self.problem.y].sum())
        return _single(math.sqrt(max(errors * (1 - errors / work.n_rows), 0.0)))

    def judge(self, tree: C50Tree) -> _Verdict:
        n_rows, x = len(self.rows), self.problem.x
        verdict = _Verdict(
            np.empty(n_rows, np.int32), np.empty(n_rows, np.float32), np.empty((len(x), n_rows), np.bool_)
        )
        for span in spans_of(n_rows, self.problem.n_classes):
            part = x.take(span)
            met = np.zeros((len(x), part.n_rows), dtype=np.bool_)
            shares, _ = spread_rows(*tree, part, _WHILE_FITTING, met)
            classes = verdict.classes[span] = winners(shares)
            verdict.shares[span], verdict.met[:, span] = shares[self.rows[: part.n_rows], classes], met
        return verdict

    def accept(self, verdict: _Verdict) -> None:
        self.votes[self.rows, verdict.classes] += verdict.shares
        self.met |= verdict.met

    def reweigh(self, trees: list[C50Tree], verdict: _Verdict) -> Ending:
        """Shift weight to the rows that the last tree got wrong, or say why boosting ends."""
        work, y, n_trees, trials = self.work, self.problem.y, len(trees), self.control.trials
        weights = work.weights
        if n_trees == 1:
            work.unit_weights = False
            work.leaves_per_weight = _single(1.1 * self._first_size(trees[0]) / len(y))
        if n_trees > trials / 2:  # Give up the rows that the remaining trees could not put right.
            votes = self.votes.copy()
            votes[self.rows, verdict.classes] += verdict.shares
            weights[votes[self.rows, winners(votes)] > votes[self.rows, y] + np.float32(trials - n_trees)] = 0
        is_live = weights > 0
        is_wrong, is_right = is_live & (verdict.classes != y), is_live & (verdict.classes == y)
        wrong, right, n_live = weights[is_wrong].sum(), weights[is_right].sum(), np.count_nonzero(is_live)
        if self.control.stops_early:
            if wrong < 0.1:
                return "accurate"
            if wrong / n_live >= 0.49 or (n_trees > 1 and trees[-1].tree.routing.n_nodes == 1):
                return "inaccurate"
        if not right:
            return "inaccurate"
        shift, scale = (right - wrong) / 4, n_live / (right + wrong)
        factor = scale * ((right - shift) / right)
        # Where R makes a weight negative, the row leaves the fit instead.
        weights[is_wrong] = _in_single(np.maximum(scale * (weights[is_wrong] + shift / max(is_wrong.sum(), 1)), 0))
        weights[is_right] = _in_single(np.maximum(weights[is_right] * factor, 0.001))
        self.shrinkage *= factor
        is_thinned = len(y) > 4001 and self.shrinkage <= 0.2
        self.is_active = weights > (self.shrinkage + 0.001 if is_thinned else 0)
        return ""

    def _first_size(self, first: C50Tree) -> int:
        if self.control.groups_levels:
            return first.size
        routing = first.tree.routing
        # Here a leaf counts once for each of its levels.
        node_of_slot = np.repeat(np.flatnonzero(~first.tree.is_leaf), np.diff(routing.branch_start))
        reached = routing.children[(routing.child_start[node_of_slot] + routing.branches)[routing.branches >= 0]]
        n_levels = np.maximum(np.bincount(reached, minlength=routing.n_nodes), 1)
        return int(n_levels[first.tree.is_leaf & (first.weights >= 0.05)].sum())


def _single(value: float) -> float:
    return float(np.float32(value))


def _in_single(values: Floats) -> Floats:
    return values.astype(np.float32).astype(np.float64)
