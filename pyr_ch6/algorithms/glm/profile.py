"""R's profile-likelihood limits: a coarse profile, a spline through it, and linear interpolation in that."""

import math
from dataclasses import replace

import numpy as np

from pyr_ch6.algorithms.glm.family import Family, Response
from pyr_ch6.algorithms.glm.fit import Control, Fit, score
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.columns import written_out
from pyr_ch6.runtime.errors import InputError

_STEPS_TO_REACH, _MOST_STEPS = 5, 9


def profile_limits(
    x: Predictors,
    family: Family,
    response: Response,
    control: Control,
    fit: Fit,
    column: int,
    error: float,
    level: float,
) -> Floats:
    """The lower and upper limit of one coefficient, whose standard error is ``error``. NaN if not reached."""
    from scipy.special import ndtri, stdtrit

    tail = 1 - (1 - level) / 8
    reach = stdtrit(x.n_rows - len(x), tail) if family.estimates_dispersion else ndtri(tail)
    if not math.isfinite(reach * error) or error == 0:
        return np.full(2, np.nan)
    others = x.select(j for j in np.flatnonzero(~np.isnan(fit.coefficients)).tolist() if j != column)
    values, estimate = written_out(x.columns.sources[column]), fit.coefficients[column]
    points = [(estimate, 0.0)]
    for side in (-1, 1):
        eta = fit.eta
        for step in range(1, _MOST_STEPS + 1):
            fixed = estimate + side * step * reach / _STEPS_TO_REACH * error
            offset = values * fixed + (0 if response.offset is None else response.offset)
            refit = score(others, family, replace(response, offset=offset), control, eta)
            rise, eta = (refit.deviance - fit.deviance) / fit.dispersion, refit.eta
            if rise <= -1e-3:
                raise InputError("Profiling found a better fit, so the model had not converged. Raise maxit.")
            points.append((fixed, side * math.sqrt(max(rise, 0))))
            if abs(points[-1][1]) >= reach:
                break
    coefficients, roots = np.array(sorted(points)).T
    return _inverted(coefficients, roots, ndtri([(1 - level) / 2, (1 + level) / 2]))


def _inverted(coefficients: Floats, roots: Floats, cuts: Floats) -> Floats:
    """Where the signed roots of the rise in deviance reach the cuts."""
    # On a unit scale, so that the spline's equations are well conditioned.
    first, span = coefficients[0], coefficients[-1] - coefficients[0]
    grid = np.linspace(0, 1, 3 * len(coefficients))
    curve = _fmm_spline((coefficients - first) / span, roots, grid)
    order = np.argsort(curve)
    return np.asarray(first + span * np.interp(cuts, curve[order], grid[order], left=np.nan, right=np.nan))


def _fmm_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """Forsythe, Malcolm and Moler's: each end piece has the third derivative of the cubic through four points."""
    widths, n = np.diff(x), len(x)
    slopes = np.diff(y) / widths
    # Solve for the second derivatives.
    equations, targets = np.zeros((n, n)), np.zeros(n)
    for i in range(1, n - 1):
        equations[i, i - 1 : i + 2] = widths[i - 1], 2 * (widths[i - 1] + widths[i]), widths[i]
    targets[1:-1] = 6 * np.diff(slopes)
    equations[0, :2] = equations[-1, -2:] = -1, 1
    if n > 3:
        third_differences = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        targets[[0, -1]] = 6 * third_differences[[0, -1]] * widths[[0, -1]]
    bends = np.linalg.solve(equations, targets)
    piece = np.clip(np.searchsorted(x, at) - 1, 0, n - 2)
    after, before, width = at - x[piece], x[piece + 1] - at, widths[piece]
    curvature = bends[piece] * (width + before) + bends[piece + 1] * (width + after)
    return np.asarray(y[piece] + after * slopes[piece] - after * before * curvature / (6 * width))
