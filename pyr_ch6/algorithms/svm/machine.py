"""One machine: pose a type's dual problem, solve it, and read off its coefficients."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pyr_ch6.algorithms.svm.similarity import Similarity
from pyr_ch6.algorithms.svm.smo import solve
from pyr_ch6.algorithms.svm.state import ALPHA, BASE, BOUND, SIGN, new_state
from pyr_ch6.runtime.arrays import Bools, Floats, Ints

SvmType: TypeAlias = Literal[
    "C-classification", "nu-classification", "one-classification", "eps-regression", "nu-regression"
]

_MOST_STEPS = 10**7


class Problem(NamedTuple):
    """Everything that the machines of one fit share.

    Parameters
    ----------
    x : shape (n_rows, n_columns)
        Scaled, packed, and in C order.
    y
        Class codes, or the scaled response; zeros for one-classification.
    class_weights
        What multiplies the cost, by class code.
    cache_bytes
        For each machine that is being fitted.
    """

    x: Floats
    y: Ints | Floats
    type: SvmType
    similarity: Similarity
    cost: float
    class_weights: Floats
    nu: float
    epsilon: float
    tolerance: float
    shrinking: bool
    cache_bytes: float

    @property
    def has_classes(self) -> bool:
        return self.type in ("C-classification", "nu-classification")

    @property
    def is_regression(self) -> bool:
        return self.type.endswith("regression")


class Machine(NamedTuple):
    """The support vectors as rows of the problem, in the order given, and their coefficients."""

    rows: Ints
    coefficients: Floats
    rho: float
    converged: bool


def fit_machine(problem: Problem, rows: Ints, stop: Bools) -> Machine:
    """For classes, ``rows`` holds those of the positive class and then those of the negative one."""
    n, kind = len(rows), problem.type
    # Regression has a positive and a negative variable for each row.
    samples = np.concatenate([rows, rows]) if problem.is_regression else rows
    state = new_state(problem.x, problem.similarity, samples, kind.startswith("nu"), problem.cache_bytes)
    _pose(problem, rows, state.numbers[:, : state.size])
    signed, most_steps = np.empty(state.size), max(_MOST_STEPS, 100 * state.size)
    steps, rho, second_rho = solve(state, problem.tolerance, problem.shrinking, most_steps, signed, stop)

    coefficients = signed[:n] + signed[n:] if problem.is_regression else signed
    if state.two_groups:
        rho, margin = (rho + second_rho) / 2, np.float64(rho - second_rho) / 2
        if kind == "nu-classification":
            with np.errstate(all="ignore"):
                coefficients, rho = coefficients * (1 / margin), float(rho / margin)
    support = np.abs(coefficients) > 0
    return Machine(rows[support], coefficients[support], rho, steps < most_steps)


def _pose(problem: Problem, rows: Ints, numbers: Floats) -> None:
    n, y = len(rows), problem.y[rows]
    n_positive = np.count_nonzero(y == y[0]) if problem.has_classes else n
    positive, negative = numbers[:, :n_positive], numbers[:, n_positive:]
    positive[SIGN], negative[SIGN] = 1, -1
    if problem.type == "C-classification":
        positive[BOUND], negative[BOUND] = (problem.cost * problem.class_weights[code] for code in (y[0], y[-1]))
        numbers[BASE] = numbers[SIGN]
    elif problem.type == "one-classification":
        numbers[BOUND] = 1
        _fill(numbers[ALPHA], problem.nu * n, 1.0)
    elif problem.type == "eps-regression":
        numbers[BOUND] = problem.cost
        positive[BASE], negative[BASE] = y - problem.epsilon, y + problem.epsilon
    else:
        numbers[BOUND] = bound = problem.cost if problem.is_regression else 1.0
        for group in (positive, negative):
            _fill(group[ALPHA], bound * problem.nu * n / 2, bound)
            group[BASE] = y if problem.is_regression else 0


def _fill(alphas: Floats, total: float, bound: float) -> None:
    """Each in turn takes what it can of the total. R subtracts as it goes, and the rounding shows."""
    alphas[0], alphas[1:] = total, bound
    np.subtract.accumulate(alphas, out=alphas).clip(0, bound, out=alphas)
