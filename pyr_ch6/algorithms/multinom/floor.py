"""A floor under the loss along a line, which refuses most of the steps that R tries without evaluating them."""

import math

import numpy as np

from pyr_ch6.algorithms.multinom.objective import Problem
from pyr_ch6.algorithms.multinom.tiles import SATURATION, TILE, fill_log_odds, start_of
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, fma, largest, load, maximum, minimum, splat, total, where

# Up to these, R's rules do not cap a row's loss, and beyond them they charge no less.
_UNCAPPED_OF_TWO, _UNCAPPED = 180.0, 700.0
_SATURATED_LOSS = math.exp(-SATURATION)
# A row whose loss is above this is far from saturation.
_WATCHED = 1e-5

# What a survey finds of the unpenalised loss along a direction. A row's spread is how far apart a unit step moves its
# log odds. The first four add up over rows: the two derivatives, the spreads weighted by curvature, and the weight of
# the rows that a step could saturate. The last two are the largest of any row.
N_FINDINGS = 6
_SLOPE, _CURVATURE, _SPREADS, _EXPOSED, _WIDEST_SPREAD, _WORST_LOSS = range(N_FINDINGS)


@inner_kernel
def survey(problem: Problem, first: int, end: int, findings: Floats, block: int) -> None:
    """Look along a direction from the last point evaluated, for some tiles. It takes no exp or log of a row."""
    shares, moves = problem.shares, problem.odds
    slope = curvature = spreads = widest = exposed = splat(0.0)
    least_own, n_classes = splat(1.0), moves.shape[0]
    for tile in range(first, end):
        fill_log_odds(problem.rows, start_of(problem.rows, tile), problem.coefficients, moves)
        row = tile * n_classes
        for i in range(0, TILE, WIDTH):
            mean = high = low = own_move = splat(0.0)
            own, classes = load(shares, (row, i)), load(problem.classes, (tile, i))
            for k in range(1, n_classes):
                move, share, is_own = load(moves, (k, i)), load(shares, (row + k, i)), classes == k
                mean += share * move
                high, low = maximum(high, move), minimum(low, move)
                own, own_move = where(is_own, share, own), where(is_own, move, own_move)
            variance = load(shares, (row, i)) * mean * mean
            for k in range(1, n_classes):
                deviation = load(moves, (k, i)) - mean
                variance += load(shares, (row + k, i)) * deviation * deviation
            weight = load(problem.weights, (tile, i))
            slope, curvature = fma(weight, mean - own_move, slope), fma(weight, variance, curvature)
            spreads = fma(weight * variance, high - low, spreads)
            widest, least_own = maximum(widest, high - low), minimum(least_own, where(weight > 0.0, own, 1.0))
            exposed += where((own > 1 - _WATCHED) & (own < 1.0), weight, 0.0)
    findings[block, _SLOPE], findings[block, _CURVATURE] = total(slope), total(curvature)
    findings[block, _SPREADS], findings[block, _EXPOSED] = total(spreads), total(exposed)
    findings[block, _WIDEST_SPREAD], findings[block, _WORST_LOSS] = (
        largest(widest),
        -math.log(-largest(0.0 - least_own)),
    )


@inner_kernel
def pool_findings(findings: Floats) -> None:
    """Into the first block's."""
    for block in range(1, findings.shape[0]):
        for kind in range(N_FINDINGS):
            pooled, found = findings[0, kind], findings[block, kind]
            findings[0, kind] = pooled + found if kind < _WIDEST_SPREAD else max(pooled, found)


@inner_kernel
def least_loss(findings: Floats, loss: float, step: float, softmax: bool, total_weight: float) -> float:
    """A floor under the unpenalised loss after a step from ``loss``; NaN or -inf if none is known.

    Along a line, a row's curvature decays no faster than exp(-step * spread), since the third central moment of
    its moves is at most their range times their variance. Integrating twice, with exp(-x) + x - 1 >= x^2 / (2 + x)
    and Jensen's inequality over the rows, gives the floor. It holds until some row's loss may be capped.

    Beyond that, a row whose loss has risen can only rise further, and the others lose no more than ``loss`` in all.
    """
    headroom = (_UNCAPPED if softmax else _UNCAPPED_OF_TWO) - findings[0, _WORST_LOSS]
    if not headroom > 0:
        return -np.inf
    reach = step * findings[0, _WIDEST_SPREAD]
    if reach > headroom:
        step, loss = step * headroom / reach, 0.0
    curvature = findings[0, _CURVATURE]
    loss += step * findings[0, _SLOPE] + curvature * step * step / (2 + step * findings[0, _SPREADS] / curvature)
    if softmax:
        return loss
    # Saturation takes away the little loss that a well-fitted row has left.
    is_near = reach < SATURATION + math.log(_WATCHED) - 1
    return float(loss - _SATURATED_LOSS * (findings[0, _EXPOSED] if is_near else total_weight))
