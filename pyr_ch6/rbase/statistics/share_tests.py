"""Tests of shares and of tables of counts. SciPy is imported only when one is run."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import grid_of, numeric
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.core.values import labels
from pyr_ch6.rbase.statistics.hypotheses import HypothesisTest, cross_counts, details_of, result_of, with_label
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.runtime.errors import InputError

__all__ = ["binom_test", "mcnemar_test", "prop_test"]


@r_function("mcnemar.test", package="stats", labels="expressions")
def mcnemar_test(x: Any, y: Any = None, correct: Any = True) -> HypothesisTest:
    """McNemar's test of a square table's symmetry, or of two paired factors."""
    from scipy.special import chdtrc

    observed, name = cross_counts(x, y, "mcnemar.test")
    counts = grid_of(numeric(observed))
    if counts.ndim != 2 or not 1 < len(counts) == counts.shape[1]:
        raise InputError("mcnemar.test needs a square table with at least two rows.")
    above = np.triu_indices(len(counts), 1)
    gaps, df = np.abs(counts - counts.T)[above], math.comb(len(counts), 2)
    is_corrected = bool(flag_of(correct, "correct") and df == 1 and gaps.any())
    with np.errstate(all="ignore"):
        statistic = ((gaps - is_corrected) ** 2 / (counts + counts.T)[above]).sum()
    method = "McNemar's Chi-squared test" + " with continuity correction" * is_corrected
    return result_of(method, name, chdtrc(df, statistic), {"McNemar's chi-squared": statistic, "df": df})


@r_function("binom.test", package="stats", labels="expressions")
def binom_test(x: Any, n: Any, p: Any = 0.5, *, conf_level: Any = 0.95) -> HypothesisTest:
    """The exact two-sided test of a share."""
    from scipy.stats import binomtest

    (x, name), (n, n_name) = with_label(x, "x"), with_label(n, "n")
    share, level = number_of(p, "p"), number_of(conf_level, "conf.level")
    hits, trials = count_of(x, "x"), count_of(n, "n")
    if not (hits <= trials > 0 and 0 <= share <= 1 and 0 < level < 1):
        raise InputError("binom.test needs x from 0 to n, and p and conf.level between 0 and 1.")
    found = binomtest(hits, trials, share)
    interval, estimate = np.array(found.proportion_ci(level)), NamedFloat.of(hits / trials, "probability of success")
    details = details_of(
        f"true probability of success is not equal to {format_number(share)}", level, interval, estimate
    )
    figures: dict[str, float] = {"number of successes": hits, "number of trials": trials}
    more = {"conf.int": interval, "estimate": estimate}
    return result_of("Exact binomial test", f"{name} and {n_name}", found.pvalue, figures, details, **more)


@r_function("prop.test", package="stats", labels="expressions")
def prop_test(x: Any, n: Any = None, p: Any = None, *, conf_level: Any = 0.95, correct: Any = True) -> HypothesisTest:
    """The two-sided test of one share, or that several are equal."""
    from scipy.special import chdtrc, ndtri

    (x, name), (n, n_name) = with_label(x, "x"), with_label(n, "n")
    given = numeric(x)
    if given.dim == (2,) or (given.is_matrix and grid_of(given).shape[1] == 2):
        hits, sizes = np.atleast_2d(grid_of(given))[:, 0], np.atleast_2d(grid_of(given)).sum(axis=1)
    else:
        hits, sizes, name = given.data, numeric(n, "n").data, f"{name} out of {n_name}"
    k, level = len(hits), number_of(conf_level, "conf.level")
    if len(sizes) != k or not ((hits >= 0) & (hits <= sizes) & (sizes > 0)).all() or (p is not None and k > 1):
        raise InputError("prop.test needs counts from 0 to n, and takes p for one count only.")
    shares, z = hits / sizes, ndtri((1 + level) / 2)
    expected = hits.sum() / sizes.sum() if k > 1 else 0.5 if p is None else number_of(p, "p")
    expected_counts = np.outer([expected, 1 - expected], sizes)
    gaps = np.abs([hits, sizes - hits] - expected_counts)
    yates = min(0.5, gaps[0].min()) if k <= 2 and flag_of(correct, "correct") else 0.0
    statistic, df = ((gaps - yates) ** 2 / expected_counts).sum(), max(k - 1, 1)
    sides, interval, alternative = np.array([-1, 1]), None, "two.sided"
    if k == 1:  # Wilson's interval.
        ends, pull = shares + sides * yates / sizes, z**2 / (2 * sizes)
        reach = z * np.sqrt(np.abs(ends * (1 - ends) / sizes + pull / (2 * sizes)))
        interval = np.where((ends > 0) & (ends < 1), (ends + pull + sides * reach) / (1 + 2 * pull), ends.clip(0, 1))
        name, alternative = (
            f"{name}, null probability {format_number(expected)}",
            f"true p is not equal to {format_number(expected)}",
        )
    elif k == 2:
        reach = z * np.sqrt((shares * (1 - shares) / sizes).sum()) + yates * (1 / sizes).sum()
        interval = (shares[0] - shares[1] + sides * reach).clip(-1, 1)
    estimate = pd.Series(shares, labels([f"prop {j + 1}" for j in range(k)] if k > 1 else ["p"]))
    kind = "proportions test" if k == 1 else "test for equality of proportions"
    method = f"{k}-sample {kind} {'with' if yates else 'without'} continuity correction"
    details, more = details_of(alternative, level, interval, estimate), {"estimate": estimate, "conf.int": interval}
    return result_of(method, name, chdtrc(df, statistic), {"X-squared": statistic, "df": df}, details, **more)
