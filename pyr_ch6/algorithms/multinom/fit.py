"""Fit a multinomial logit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.coded_columns import taken
from pyr_ch6.algorithms.glm.family import GAUSSIAN, IDENTITY, Family, Response
from pyr_ch6.algorithms.glm.fit import Control as GlmControl
from pyr_ch6.algorithms.glm.fit import score
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.algorithms.multinom.bfgs import Control
from pyr_ch6.algorithms.multinom.information import information_matrix
from pyr_ch6.algorithms.multinom.search import run_search
from pyr_ch6.algorithms.multinom.tiles import probabilities
from pyr_ch6.algorithms.triangles import ALIASED, aliased_columns, is_well_conditioned, triangle_by_blocks
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.columns import Columns

_ROWS_WORTH_POOLING = 2_000
_COARSE_RELTOL = 1e-8
_PLAIN_GAIN = 1e-3


@dataclass(frozen=True, eq=False)
class MultinomFit:
    """A fitted multinomial logit.

    Parameters
    ----------
    coefficients : shape (n_classes - 1, n_columns)
    softmax
        False for a response of two classes, which R fits by another, saturating, formula.
    deviance
        Twice the objective, penalty included.
    rank
        Of the design.
    information
        Of the coefficients, class by class. The penalty is no part of it.
    probabilities : shape (n_rows, n_classes)
    """

    coefficients: Floats
    softmax: bool
    deviance: float
    rank: int
    converged: bool
    information: Floats
    probabilities: Floats


class Run(NamedTuple):
    """A fit, and how it went.

    Parameters
    ----------
    objectives
        At the start, and at every tenth iteration.
    is_stuck
        It counts as converged, yet moving one coefficient would plainly lower the deviance.
    """

    fit: MultinomFit
    objectives: Floats
    is_stuck: bool


def fit_multinom(columns: Columns, response: Codes | Floats, weights: Floats | None, control: Control) -> Run:
    """``response`` is class codes, all of them in use, or a matrix of counts by class."""
    x = Predictors(columns)
    weights = np.ones(x.n_rows) if weights is None else weights
    if response.ndim == 1:
        n_classes = int(response.max()) + 1
        softmax = n_classes > 2
        pools = x.n_rows >= _ROWS_WORTH_POOLING and control.reltol >= _COARSE_RELTOL and (weights == 1).all()
        outcome = run_search(x, response, weights, n_classes, softmax, bool(pools), control)
    else:
        softmax, (rows, classes) = True, np.nonzero(response)
        counts = response[rows, classes] * weights[rows]
        outcome = run_search(
            Predictors(taken(columns, rows)), classes, counts, response.shape[1], softmax, False, control
        )
        weights = weights * response.sum(axis=1)
    coefficients, gradient, objective, iterations, objectives = outcome
    shares = probabilities(x, coefficients, softmax)[0]
    information = information_matrix(x, shares, weights)
    rank = len(x) if is_well_conditioned(information[: len(x), : len(x)]) else _rank(x)
    converged = iterations < control.maxit or not control.maxit
    fit = MultinomFit(coefficients, softmax, 2 * objective, rank, converged, information, shares)
    # Newton's step along one coefficient would lower the deviance by its squared gradient over its curvature.
    plain_gain = _PLAIN_GAIN * (1 + objective) * (information.diagonal() + 2 * control.decay)
    expects_optimum = converged and control.maxit and objective > control.abstol and control.reltol <= _COARSE_RELTOL
    return Run(fit, objectives, bool(expects_optimum and (gradient**2 > plain_gain).any()))


def _rank(x: Predictors) -> int:
    if not x.factors:
        return len(x) - len(aliased_columns(triangle_by_blocks(x.block, x.n_rows, len(x))))
    # Least squares prove a dependency without writing the indicators out.
    return score(x, Family(GAUSSIAN, IDENTITY), Response(np.zeros(x.n_rows)), GlmControl(1.0, 1, ALIASED)).rank
