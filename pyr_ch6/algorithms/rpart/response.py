"""Turn a response, weights, priors and losses into the constants that the kernels use."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.rpart.problem import Response, Rows, loss_of
from pyr_ch6.rmath.sums import plain_sum, r_sum
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.kernel import kernel

_NONE, _PLAIN_LOSS, _NO_CLASSES = np.empty(0), np.empty((0, 0)), np.empty(0, dtype=np.uint16)


class Target(NamedTuple):
    """A ``Response``, and what follows from it.

    Parameters
    ----------
    probability_factor
        What turns a node's class weights into probabilities.
    order_matters
        Whether sums depend on the order of tied rows. They do not if every row adds the same.
    """

    response: Response
    probability_factor: Floats
    total_weight: float
    order_matters: bool

    def of_sample(self, drawn: Rows) -> "Target":
        """For some draws of the rows, which keep their numbers. There must be no weights and no prior."""
        if not self.response.n_classes:
            return self._replace(total_weight=float(len(drawn)))
        counts = np.bincount(self.response.classes.take(drawn)).astype(np.float64)
        return _weighed(self.response, counts, float(len(drawn)), counts / len(drawn), counts, float(len(drawn)))


def numeric_target(y: Floats, weights: Floats | None) -> Target:
    response = _weighted_rows(weights, len(y))._replace(values=np.array(y, dtype=np.float64))
    return Target(response, _NONE, float(len(y)) if response.unit_weights else r_sum(response.weights), True)


def class_target(
    codes: Codes,
    weights: Floats | None,
    *,
    prior: Floats | None = None,
    loss: Floats | None = None,
    information: bool = False,
    least_class_weight: float = 0.0,
) -> Target:
    """As in R, the classes run up to the highest code that occurs; ``prior`` and ``loss`` must match.

    R takes ``least_class_weight`` as 1, which distorts the probabilities when a class weighs less.
    """
    loss = _PLAIN_LOSS if loss is None else np.array(loss, dtype=np.float64, order="C")
    response = _weighted_rows(weights, len(codes))
    response = response._replace(classes=codes.astype(np.uint16), information=information, loss=loss)
    totals = plain_totals = np.bincount(codes, response.weights)
    total = plain_total = float(len(codes))
    if not response.unit_weights:
        by_class = np.split(response.weights[response.classes.argsort(kind="stable")], np.bincount(codes).cumsum()[:-1])
        totals = np.array([r_sum(part) for part in by_class])
        total, plain_total = r_sum(response.weights), plain_sum(response.weights)
    prior = totals / r_sum(totals) if prior is None else np.array(prior, dtype=np.float64)
    divisors = np.maximum(totals, least_class_weight * (totals > 0))
    return _weighed(response, plain_totals, plain_total, prior, divisors, total)


def _weighted_rows(weights: Floats | None, n_rows: int) -> Response:
    unit = weights is None or bool((weights == 1).all())
    by_row = np.ones(n_rows) if weights is None else np.array(weights, dtype=np.float64)
    screen_weights = _NONE if unit else by_row
    return Response(_NONE, _NO_CLASSES, by_row, unit, 0, False, _NONE, _NONE, _PLAIN_LOSS, screen_weights, _NONE)


def _weighed(
    response: Response, plain_totals: Floats, plain_total: float, prior: Floats, divisors: Floats, total: float
) -> Target:
    """The plain sums are those of R's C code. The others, of its R code, are more precise."""
    factors = np.empty((3, len(prior)))
    unevenness, all_alike = _fill_factors(plain_totals, plain_total, prior, divisors, response.loss, factors)
    is_even, split_factor = response.unit_weights and unevenness < 1e-12, factors[0]
    x_log_x = screen_weights = _NONE
    if not is_even:
        # A sample may lack the last classes.
        screen_weights = response.weights * split_factor.take(response.classes, mode="clip")
    elif response.information:
        counts = np.arange(plain_total + 1.0)
        x_log_x = counts * np.log(np.maximum(counts, 1))
    response = response._replace(
        n_classes=len(prior),
        split_factor=split_factor,
        risk_factor=factors[1],
        screen_weights=screen_weights,
        x_log_x=x_log_x,
    )
    return Target(response, factors[2], total, not (all_alike and response.unit_weights))


@kernel
def _fill_factors(
    totals: Floats, total: float, prior: Floats, divisors: Floats, loss: Floats, factors: Floats
) -> tuple[float, bool]:
    """Fill in each class's factors for splits, risks and probabilities.

    Return how far the first are from 1, and whether the first two are the same for all classes. With default priors
    they are 1 only up to rounding, and R's choice among tied splits depends on it.
    """
    expected_loss, unevenness, all_alike = 0.0, 0.0, True
    for k in range(prior.size):
        of_class = 0.0
        for predicted in range(prior.size):
            of_class += loss_of(loss, k, predicted) * prior[k]
            expected_loss += loss_of(loss, k, predicted) * prior[k]
        factors[0, k] = of_class
    for k in range(prior.size):
        share = (totals[k] if totals[k] else 1.0) / total
        factors[0, k] /= (expected_loss if expected_loss else 1.0) * share
        factors[1, k], factors[2, k] = prior[k] / share, prior[k] / (divisors[k] if divisors[k] else 1.0)
        unevenness = max(unevenness, abs(factors[0, k] - 1) if totals[k] else 0.0)
        all_alike &= factors[0, k] == factors[0, 0] and factors[1, k] == factors[1, 0]
    return unevenness, all_alike
