"""Tests by ranks, of normality and of paired or single shares. SciPy is imported only when one is run."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.coercion import as_formula_factor, cells_of, count_of, flag_of, grid_of, number_of, numeric
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.frames.grouped import formula_sides
from pyr_ch6.rbase.statistics.hypotheses import HypothesisTest, details_of, with_label
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["binom_test", "kruskal_test", "mcnemar_test", "shapiro_test", "wilcox_test"]


def _result(
    method: str,
    name: str,
    p: float,
    figures: dict[str, float],
    details: Callable[[], Sequence[str]] = tuple,
    **more: Any,
) -> HypothesisTest:
    """``figures`` are the statistic and any parameter."""
    named = [NamedFloat.of(figure, title) for title, figure in figures.items()]
    fields = dict(zip(("statistic", "parameter"), named, strict=False))
    return HypothesisTest(fields | {"p.value": float(p), **more, "method": method, "data.name": name}, details)


def _present(x: Any) -> Floats:
    numbers = numeric(x).data
    return numbers[~np.isnan(numbers)]


def _samples(x: Any, y: Any, data: Any, is_grouping: bool) -> tuple[list[Floats], str]:
    """From a formula and its data; or from two vectors, of which the second may hold the groups."""
    (x, name), (y, y_name) = with_label(x, "x"), with_label(y, "y")
    name = f"{name} and {y_name}"
    if isinstance(x, str):
        (left,), (right,) = formula_sides(x, y if data is None else data)
        x, y, name = left.value, right.value, f"{left.name} by {right.name}"
    elif not is_grouping:
        return [_present(x), _present(y)], name
    numbers, groups = numeric(x).data, as_formula_factor(vector(y))
    parts = [_present(numbers[groups.codes == code]) for code in range(len(groups.levels))]
    return [part for part in parts if len(part)], name


@r_function("shapiro.test", package="stats", labels="expressions")
def shapiro_test(x: Any) -> HypothesisTest:
    """Shapiro and Wilk's test of normality."""
    from scipy.stats import shapiro

    x, name = with_label(x, "x")
    numbers = _present(x)
    if not 3 <= len(numbers) <= 5000 or not np.ptp(numbers):
        raise InputError("shapiro.test needs from 3 to 5,000 values, not all the same.")
    found = shapiro(numbers)
    return _result("Shapiro-Wilk normality test", name, found.pvalue, {"W": found.statistic})


@r_function("wilcox.test", package="stats", labels="expressions")
def wilcox_test(x: Any, y: Any = None, *, exact: Any = None, data: Any = None) -> HypothesisTest:
    """The two-sided rank sum test of two samples, or of ``value ~ group``."""
    from scipy.stats import mannwhitneyu

    samples, name = _samples(x, y, data, is_grouping=False)
    if len(samples) != 2 or not all(map(len, samples)):
        raise InputError("wilcox.test is offered for two samples.")
    pooled = np.concatenate(samples)
    is_exact = max(map(len, samples)) < 50 if exact is None else flag_of(exact, "exact")
    is_exact = is_exact and len(np.unique(pooled)) == len(pooled)
    found = mannwhitneyu(*samples, method="exact" if is_exact else "asymptotic")
    method = f"Wilcoxon rank sum {'exact test' if is_exact else 'test with continuity correction'}"
    alternative = "alternative hypothesis: true location shift is not equal to 0"
    return _result(method, name, found.pvalue, {"W": found.statistic}, lambda: [alternative])


@r_function("kruskal.test", package="stats", labels="expressions")
def kruskal_test(x: Any, g: Any = None, *, data: Any = None) -> HypothesisTest:
    """Kruskal and Wallis's test of several groups."""
    from scipy.stats import kruskal

    samples, name = _samples(x, g, data, is_grouping=True)
    if len(samples) < 2:
        raise InputError("kruskal.test needs at least two groups.")
    found = kruskal(*samples)
    figures = {"Kruskal-Wallis chi-squared": found.statistic, "df": len(samples) - 1}
    return _result("Kruskal-Wallis rank sum test", name, found.pvalue, figures)


@r_function("mcnemar.test", package="stats", labels="expressions")
def mcnemar_test(x: Any, *, correct: Any = True) -> HypothesisTest:
    """McNemar's test of a square table's symmetry."""
    from scipy.special import chdtrc

    x, name = with_label(x, "x")
    counts = grid_of(numeric(cells_of(x)))
    if counts.ndim != 2 or not 1 < len(counts) == counts.shape[1]:
        raise InputError("mcnemar.test needs a square table with at least two rows.")
    above = np.triu_indices(len(counts), 1)
    gaps, df = np.abs(counts - counts.T)[above], math.comb(len(counts), 2)
    is_corrected = bool(flag_of(correct, "correct") and df == 1 and gaps.any())
    with np.errstate(all="ignore"):
        statistic = ((gaps - is_corrected) ** 2 / (counts + counts.T)[above]).sum()
    method = "McNemar's Chi-squared test" + " with continuity correction" * is_corrected
    return _result(method, name, chdtrc(df, statistic), {"McNemar's chi-squared": statistic, "df": df})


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
    details = details_of(f"probability of success is not equal to {format_number(share)}", level, interval, estimate)
    figures: dict[str, float] = {"number of successes": hits, "number of trials": trials}
    more = {"conf.int": interval, "estimate": estimate}
    return _result("Exact binomial test", f"{name} and {n_name}", found.pvalue, figures, details, **more)
