"""Fisher's exact test. SciPy is imported only when it is run."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, number_of
from pyr_ch6.rbase.core.coercion import grid_of, numeric
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.statistics.hypotheses import HypothesisTest, cross_counts, details_of, result_of
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import InputError

__all__ = ["fisher_test"]

_EPSILON = sys.float_info.epsilon
_AS_LIKELY = 1e-7
_MOST_STEPS = 2_000_000


def _root(f: Callable[[float], float], a: float, b: float) -> float:
    """Brent's zero finder (1973), stopped as early as R's ``uniroot``, so that the fifth digit is R's too."""
    fa, fb = f(a), f(b)
    c, fc = a, fa
    while True:
        last_step = b - a
        if abs(fc) < abs(fb):
            a, b, c, fa, fb, fc = b, c, b, fb, fc, fb
        tolerance, step = 2 * _EPSILON * abs(b) + _EPSILON**0.25 / 2, (c - b) / 2
        if abs(step) <= tolerance or fb == 0:
            return b
        if abs(last_step) >= tolerance and abs(fa) > abs(fb):
            s, q, r = fb / fa, fa / fc, fb / fc
            p, q = (
                (2 * step * s, 1 - s)
                if a == c
                else (s * (2 * step * q * (q - r) - (b - a) * (r - 1)), (q - 1) * (r - 1) * (s - 1))
            )
            p, q = abs(p), -q if p > 0 else q
            if 2 * p < min(3 * step * q - abs(tolerance * q), abs(last_step * q)):
                step = p / q
        a, fa = b, fb
        b += math.copysign(max(abs(step), tolerance), step)
        fb = f(b)
        if (fb > 0) == (fc > 0):
            c, fc = a, fa


def _two_by_two(counts: Ints, side: str, level: float) -> tuple[float, Floats, float]:
    """The p-value, the interval and the conditional estimate of the odds ratio."""
    from scipy.stats import hypergeom

    seen, (first, second), drawn = counts[0, 0], counts.sum(axis=0), counts[0].sum()
    support = np.arange(max(0, drawn - second), min(drawn, first) + 1)
    logs = hypergeom.logpmf(support, first + second, first, drawn)

    def chances(odds: float) -> Floats:
        tilted = logs + np.log(odds) * support if odds else np.where(support == support[0], 0, -np.inf)
        weights = np.exp(tilted - tilted.max())
        return np.asarray(weights / weights.sum())

    def odds_where(weights: Any, target: float, is_rising: bool = True) -> float:
        def gap(odds: float) -> float:
            return float(chances(odds) @ weights - target)

        if gap(1) == 0:
            return 1.0
        return _root(gap, 0, 1) if (gap(1) > 0) == is_rising else 1 / _root(lambda t: gap(1 / t), _EPSILON, 1)

    null, tail = chances(1), (1 - level) / (1 + (side == "two.sided"))
    is_counted = {
        "less": support <= seen,
        "greater": support >= seen,
        "two.sided": null <= null[support == seen] * (1 + _AS_LIKELY),
    }
    lower = 0 if seen == support[0] or side == "less" else odds_where(support >= seen, tail)
    upper = np.inf if seen == support[-1] or side == "greater" else odds_where(support <= seen, tail, False)
    estimate = 0 if seen == support[0] else np.inf if seen == support[-1] else odds_where(support, seen)
    return min(null[is_counted[side]].sum(), 1), np.array([lower, upper]), estimate


def _fillings(total: int, room: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    if not room:
        yield ()
        return
    for first in range(max(total - sum(room[1:]), 0), min(total, room[0]) + 1):
        yield from ((first, *rest) for rest in _fillings(total - first, room[1:]))


def _any_size(counts: Ints) -> float:
    """The chance of a table no likelier than this one, summed column by column over what the rows have left."""
    counts = counts.T if len(counts) > counts.shape[1] else counts
    rows, columns, n_steps = counts.sum(axis=1).tolist(), sorted(counts.sum(axis=0).tolist()), 0

    def cost(cells: Any) -> float:
        return sum(math.lgamma(cell + 1) for cell in cells)

    ways = Counter({(tuple(sorted(rows)), 0.0): 1})
    for total in columns:
        earlier, ways = ways, Counter()
        for (left, spent), number in earlier.items():
            for cells in _fillings(total, left):
                rest = tuple(sorted(room - cell for room, cell in zip(left, cells, strict=True)))
                ways[rest, round(spent + cost(cells), 11)] += number
                if (n_steps := n_steps + 1) > _MOST_STEPS:
                    raise InputError("This table is too large for fisher.test. Use chisq.test.")
    base, least = cost(rows) + cost(columns) - cost([sum(rows)]), cost(counts.ravel()) - _AS_LIKELY
    return min(
        sum(math.exp(base - spent + math.log(number)) for (_, spent), number in ways.items() if spent >= least), 1
    )


@r_function("fisher.test", package="stats", labels="expressions")
def fisher_test(x: Any, y: Any = None, *, alternative: Any = "two.sided", conf_level: Any = 0.95) -> HypothesisTest:
    """Fisher's exact test of a table or of two factors."""
    observed, name = cross_counts(x, y, "fisher.test")
    cells = grid_of(numeric(observed))
    if cells.ndim != 2 or min(cells.shape) < 2 or not ((cells >= 0) & (cells % 1 == 0)).all():
        raise InputError("fisher.test needs a table of counts with at least two rows and two columns.")
    counts, method = cells.astype(np.int64), "Fisher's Exact Test for Count Data"
    side, level = (
        choice_of(alternative, "alternative", ("two.sided", "less", "greater")),
        number_of(conf_level, "conf.level"),
    )
    if counts.shape != (2, 2):
        return result_of(method, name, _any_size(counts), {}, lambda: [f"alternative hypothesis: {side}"])
    p, interval, odds = _two_by_two(counts, side, level)
    estimate, relation = NamedFloat.of(odds, "odds ratio"), "not equal to" if side == "two.sided" else f"{side} than"
    details = details_of(f"true odds ratio is {relation} 1", level, interval, estimate)
    return result_of(method, name, p, {}, details, **{"conf.int": interval, "estimate": estimate})
