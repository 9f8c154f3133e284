"""Fisher scoring, with R's start, stopping rule and step halving."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.glm.family import (
    BINOMIAL,
    GAUSSIAN,
    IDENTITY,
    Family,
    Response,
    minus_twice_log_likelihood,
    starting_predictor,
)
from pyr_ch6.algorithms.glm.least_squares import LeastSquares, Solution
from pyr_ch6.algorithms.glm.predictors import Pass, Predictors, per_row
from pyr_ch6.algorithms.glm.sweep import CROSS_PRODUCT_STAGE, DEVIANCE_STAGE, MEAN, ROOT, WORKING_RESIDUAL
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.threads import Progress

_MOST_HALVINGS = 100
_TOLERANCE_ABOVE_NOISE = 1e-9
_ADVICE = "Pass start=, with one number per coefficient, or use the family's default link."


class Control(NamedTuple):
    """``tolerance`` decides which columns are aliased. ``may_run_away`` keeps R's result even if it has diverged.

    ``only_refines`` is for least squares, where iterating can only correct the rounding of the first solution.
    """

    epsilon: float
    maxit: int
    tolerance: float
    may_run_away: bool = False
    only_refines: bool = False


class Scoring(NamedTuple):
    """Where the iteration ended. The solution's weights, and so the standard errors, belong to ``previous_eta``."""

    solution: Solution
    dependencies: Floats
    eta: Floats
    previous_eta: Floats
    deviance: float
    n_iterations: int
    converged: bool
    diverged: bool = False
    left_bounds: bool = False
    at_boundary: bool = False
    ran_away: bool = False

    @property
    def rank(self) -> int:
        return len(self.solution.kept)


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model's numbers.

    Parameters
    ----------
    coefficients
        NaN where aliased.
    whitening : shape (rank, rank)
        Times its transpose and the dispersion, it is the covariance of the others.
    dependencies : shape (n_aliased, n_columns)
        Combinations of the columns that are zero in the training rows.
    """

    coefficients: Floats
    whitening: Floats
    dependencies: Floats
    eta: Floats
    deviance: float
    null_deviance: float
    dispersion: float
    aic: float
    n_iterations: int
    converged: bool


def score(x: Predictors, family: Family, response: Response, control: Control, eta: Floats | None = None) -> Scoring:
    """Iterate from the linear predictor ``eta``, by default R's start."""
    eta = starting_predictor(family, response) if eta is None else eta
    return score_from(x, family, response, control, eta, None)


def score_from(
    x: Predictors, family: Family, response: Response, control: Control, eta: Floats, start: Floats | None
) -> Scoring:
    """``start`` holds the coefficients behind ``eta``, if there are any."""
    if not len(x):
        at = x.sweep(DEVIANCE_STAGE, family, response, np.empty(0))
        nothing = Solution(np.empty(0), np.empty(0, dtype=np.int64), np.empty((0, 0)))
        return Scoring(nothing, np.empty((0, 0)), at.eta, at.eta, at.deviance, 0, True)
    result = _Iteration(x, family, response, control, must_descend=False).run(eta, start)
    if result.ran_away and not control.may_run_away:
        # R's tolerance can let a dependent column through, and that is often why the iteration ran away.
        control = control._replace(tolerance=max(control.tolerance, _TOLERANCE_ABOVE_NOISE))
        return _Iteration(x, family, response, control, must_descend=True).run(eta, start)._replace(ran_away=True)
    return result


class _Iteration:
    def __init__(self, x: Predictors, family: Family, response: Response, control: Control, must_descend: bool) -> None:
        self.x, self.family, self.response, self.control = x, family, response, control
        self.must_descend = must_descend
        self.diverged = self.left_bounds = False

    def run(self, eta: Floats, start: Floats | None) -> Scoring:
        x, control = self.x, self.control
        at = x.sweep(CROSS_PRODUCT_STAGE, self.family, self.response, eta=eta)
        if not at.valid:
            raise InputError(f"There are no valid starting values for this link. {_ADVICE}")
        solver = LeastSquares(x, self.family, self.response, control.tolerance)
        coefficients, spare, lowest = start, None, math.inf
        with Progress("Fisher scoring", control.maxit) as progress:
            for iteration in range(1, control.maxit + 1):
                solution = solver.solve(at, coefficients if iteration > 1 else None)
                is_last = iteration == control.maxit or (control.only_refines and solution.is_precise)
                # The last pass needs no cross-products. If this is not the last after all, it is done again.
                seems_last = is_last or self.is_settled(at.deviance, solution.fall / 2)
                stage = DEVIANCE_STAGE if seems_last or solver.needs_qr else CROSS_PRODUCT_STAGE
                previous = at
                at, coefficients = self.step(stage, solution.coefficients, coefficients, previous.deviance, spare)
                lowest = min(lowest, at.deviance)
                converged = self.is_settled(at.deviance, at.deviance - previous.deviance)
                if converged or is_last:
                    break
                if at.products is None and not solver.needs_qr:
                    at = x.sweep(CROSS_PRODUCT_STAGE, self.family, self.response, coefficients, at.eta)
                spare = previous.eta if iteration > 1 else None
                progress.show(iteration)
        assert coefficients is not None
        return Scoring(
            solution._replace(coefficients=coefficients),
            solver.dependencies,
            at.eta,
            previous.eta,
            at.deviance,
            iteration,
            converged,
            self.diverged,
            self.left_bounds,
            at_boundary=coefficients is not solution.coefficients and not self.must_descend,
            ran_away=at.deviance > 1.1 * lowest + 1,
        )

    def is_settled(self, deviance: float, change: float) -> bool:
        return abs(change) / (abs(deviance) + 0.1) < self.control.epsilon

    def step(
        self, stage: int, target: Floats, origin: Floats | None, deviance: float, spare: Floats | None
    ) -> tuple[Pass, Floats]:
        """Go to ``target`` or, if it will not do, halfway back to ``origin`` as often as needed."""
        for _ in range(_MOST_HALVINGS):
            at = self.x.sweep(stage, self.family, self.response, target, spare)
            rises = self.must_descend and origin is not None and at.deviance > deviance * (1 + 1e-12)
            is_finite = math.isfinite(at.deviance)
            if is_finite and at.valid and not rises:
                return at, target
            if origin is None:
                break
            self.diverged |= not is_finite
            self.left_bounds |= is_finite and not at.valid
            target, spare = (target + origin) / 2, at.eta
        raise InputError(f"No valid set of coefficients has been found. {_ADVICE}")


def summarise(x: Predictors, family: Family, response: Response, control: Control, result: Scoring) -> Fit:
    """Add the null deviance, dispersion and AIC."""
    coefficients = np.full(len(x), np.nan)
    coefficients[result.solution.kept] = result.solution.coefficients[result.solution.kept]
    return Fit(
        coefficients,
        np.ascontiguousarray(result.solution.whitening),
        result.dependencies,
        result.eta,
        result.deviance,
        _null_deviance(x, family, response, control, result.eta),
        _dispersion(family, response, result),
        _aic(family, response, result),
        result.n_iterations,
        result.converged,
    )


def _null_deviance(x: Predictors, family: Family, response: Response, control: Control, eta: Floats) -> float:
    if not x.has_intercept:
        return score(x.select(()), family, response, control, eta).deviance
    if response.offset is not None:
        return score(x.select([0]), family, response, control, eta).deviance
    if family.distribution == BINOMIAL and response.is_plain_binary:
        counts = (n_events := float(response.y.sum()), x.n_rows - n_events)
        return -2 * sum(count * math.log(count / x.n_rows) for count in counts if count)
    mean = np.array([np.average(response.y, weights=response.weights)])
    if family.distribution == GAUSSIAN:
        squares = (response.y - mean) ** 2
        return float(squares.sum() if response.weights is None else (squares * response.weights).sum())
    return x.select([0]).sweep(DEVIANCE_STAGE, family._replace(link=IDENTITY), response, mean).deviance


def _dispersion(family: Family, response: Response, result: Scoring) -> float:
    if not family.estimates_dispersion:
        return 1.0
    df = response.n_counted - result.rank
    if df <= 0:
        return math.nan
    if family == Family(GAUSSIAN, IDENTITY):
        return result.deviance / df
    # R pairs the final residuals with the weights of the last solve.
    residuals = per_row(family, response, result.eta, WORKING_RESIDUAL)[0]
    residuals *= per_row(family, response, result.previous_eta, ROOT)[0]
    return float(residuals @ residuals) / df


def _aic(family: Family, response: Response, result: Scoring) -> float:
    if family.quasi:
        return math.nan
    if family.distribution == BINOMIAL and response.is_plain_binary:
        return result.deviance + 2 * result.rank
    mean = result.eta if family.link == IDENTITY else per_row(family, None, result.eta, MEAN)[0]
    n_parameters = result.rank + (family.distribution == GAUSSIAN)
    return minus_twice_log_likelihood(family, response, mean, result.deviance) + 2 * n_parameters
