"""A whole fit: the machines, the folds behind probabilities, and those of cross-validation, all on threads."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.algorithms.svm.decide import DECISIONS, VOTES, decide, new_decider
from pyr_ch6.algorithms.svm.fitted import Machines, class_pairs, gather
from pyr_ch6.algorithms.svm.machine import Machine, Problem, fit_machine
from pyr_ch6.algorithms.svm.probability import fit_sigmoid, laplace_scale
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import STEPS_WORTH_THREADS, run_tasks, thread_count

_PROBABILITY_FOLDS = 5


class Folds(NamedTuple):
    """Shuffled positions, cut into consecutive folds."""

    order: Ints
    n_folds: int

    def spans(self) -> list[slice]:
        cuts = [fold * len(self.order) // self.n_folds for fold in range(self.n_folds + 1)]
        return list(itertools.starmap(slice, itertools.pairwise(cuts)))

    def without(self, span: slice) -> Ints:
        return np.concatenate([self.order[: span.start], self.order[span.stop :]])

    def unshuffled(self, per_fold: Sequence[Floats]) -> Floats:
        values = np.empty(len(self.order))
        values[self.order] = np.concatenate(per_fold)
        return values


class Fit(NamedTuple):
    """``sigmoids`` has each pair's A and B as rows. ``held_out`` has each fold's true and predicted responses."""

    machines: Machines
    converged: bool
    sigmoids: Floats | None
    sigma: float | None
    held_out: list[tuple[Ints | Floats, Floats]]


def fit_svm(problem: Problem, probability: bool, cross: int, rng: RRandom) -> Fit:
    """``problem.cache_bytes`` is here for the whole fit, and is shared out among the threads."""
    groups = _groups(problem, np.arange(len(problem.x)))
    row_sets = _row_sets(problem, groups)
    # All draws come first, in R's order, so that the threads can take the work in any order.
    inner = [Folds(_shuffled(len(rows), rng), _PROBABILITY_FOLDS) for rows in row_sets if probability]
    outer = _cross_folds(problem, cross, probability, rng) if cross else None

    tasks: list[Callable[..., Any]] = [partial(fit_machine, rows=rows) for rows in row_sets]
    for rows, folds in zip(row_sets, inner, strict=False):
        tasks += [partial(_held_out_decisions, rows=rows, folds=folds, span=span) for span in folds.spans()]
    if outer:
        tasks += [partial(_held_out_predictions, folds=outer, span=span) for span in outer.spans()]
    steps = sum(len(rows) ** 2 for rows in row_sets) * (1 + probability * _PROBABILITY_FOLDS + cross) / 2
    n_at_once = min(thread_count(), len(tasks)) if steps >= STEPS_WORTH_THREADS else 1
    shared = problem._replace(cache_bytes=problem.cache_bytes / n_at_once)
    results = iter(run_tasks(lambda task, stop: task(shared, stop=stop), tasks, label="svm", steps=steps))

    machines: list[Machine] = list(itertools.islice(results, len(row_sets)))
    decisions = [folds.unshuffled(list(itertools.islice(results, folds.n_folds))) for folds in inner]
    sigmoids = sigma = None
    if probability and problem.has_classes:
        pairs = zip(decisions, class_pairs(len(groups)), strict=True)
        sigmoids = np.array([fit_sigmoid(values, len(groups[earlier])) for values, (earlier, _) in pairs]).T.copy()
    elif probability:
        sigma = laplace_scale(problem.y - decisions[0])
    held_out = [(problem.y[outer.order[span]], next(results)) for span in outer.spans()] if outer else []
    converged = all(machine.converged for machine in machines)
    return Fit(gather(problem, groups, machines), converged, sigmoids, sigma, held_out)


def _groups(problem: Problem, rows: Ints) -> list[Ints]:
    """The rows of each class, the classes in order of first appearance."""
    if not problem.has_classes:
        return [rows]
    y = problem.y[rows].astype(np.int64)
    members = [np.flatnonzero(y == code) for code in np.flatnonzero(np.bincount(y))]
    return [rows[places] for places in sorted(members, key=lambda places: places[0])]


def _row_sets(problem: Problem, groups: list[Ints]) -> list[Ints]:
    """The rows of each machine."""
    if not problem.has_classes:
        return groups
    return [np.concatenate([groups[earlier], groups[later]]) for earlier, later in class_pairs(len(groups))]


def _shuffled(n: int, rng: RRandom) -> Ints:
    order = np.arange(n)
    _shuffle(order, rng.uniforms(n))
    return order


@kernel
def _shuffle(order: Ints, uniforms: Floats) -> None:
    """e1071's own shuffle, which is not ``sample``."""
    for i in range(len(order)):
        j = i + int(uniforms[i] * (len(order) - i))
        order[i], order[j] = order[j], order[i]


def _cross_folds(problem: Problem, n_folds: int, probability: bool, rng: RRandom) -> Folds:
    folds = Folds(_shuffled(len(problem.x), rng), n_folds)
    # R fits probabilities in every fold, and never uses them. Only their draws matter.
    for span in folds.spans() if probability else ():
        rows = folds.without(span)
        rng.uniforms(len(rows) * (len(_groups(problem, rows)) - 1 if problem.has_classes else 1))
    return folds


def _held_out_decisions(problem: Problem, rows: Ints, folds: Folds, span: slice, stop: Bools) -> Floats:
    """Fit one machine without one fold of its rows, and return that fold's decision values."""
    training, held_out = rows[folds.without(span)], rows[folds.order[span]]
    if problem.has_classes:
        is_positive = problem.y[training] == problem.y[rows[0]]
        if np.count_nonzero(is_positive) in (0, len(training)):
            return np.full(len(held_out), 1.0 if is_positive[0] else -1.0)
        training = np.concatenate([training[is_positive], training[~is_positive]])
    machine = fit_machine(problem, training, stop)
    terms = np.arange(len(machine.rows)), np.zeros_like(machine.rows), machine.coefficients
    decider = new_decider(problem.similarity, problem.x[machine.rows], terms, np.array([machine.rho]), 0)
    return decide(decider, problem.x[held_out].T, DECISIONS, stop)[:, 0]


def _held_out_predictions(problem: Problem, folds: Folds, span: slice, stop: Bools) -> Floats:
    """Make a whole fit without one fold, and return that fold's class codes or decision values."""
    groups = _groups(problem, folds.without(span))
    fitted = [fit_machine(problem, rows, stop) for rows in _row_sets(problem, groups) if not stop[0]]
    if stop[0]:
        return np.empty(0)
    machines = gather(problem, groups, fitted)
    decider = machines.decider(problem.similarity, problem.x[machines.index])
    what = VOTES if problem.has_classes else DECISIONS
    values = decide(decider, problem.x[folds.order[span]].T, what, stop)[:, 0]
    if problem.has_classes and not stop[0]:
        return machines.labels[values.astype(np.int64)].astype(np.float64)
    return values
