"""Tests by ranks, of normality and of variances. SciPy is imported only when one is run."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import flag_of, number_of
from pyr_ch6.rbase.core.coercion import as_formula_factor, numeric
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.core.values import labels, vector
from pyr_ch6.rbase.frames.grouped import formula_sides
from pyr_ch6.rbase.statistics.hypotheses import HypothesisTest, details_of, result_of, with_label
from pyr_ch6.rmath.sums import r_variance
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["bartlett_test", "kruskal_test", "shapiro_test", "var_test", "wilcox_test"]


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
    return result_of("Shapiro-Wilk normality test", name, found.pvalue, {"W": found.statistic})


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
    return result_of(method, name, found.pvalue, {"W": found.statistic}, lambda: [alternative])


@r_function("kruskal.test", package="stats", labels="expressions")
def kruskal_test(x: Any, g: Any = None, *, data: Any = None) -> HypothesisTest:
    """Kruskal and Wallis's test of several groups."""
    from scipy.stats import kruskal

    samples, name = _samples(x, g, data, is_grouping=True)
    if len(samples) < 2:
        raise InputError("kruskal.test needs at least two groups.")
    found = kruskal(*samples)
    figures = {"Kruskal-Wallis chi-squared": found.statistic, "df": len(samples) - 1}
    return result_of("Kruskal-Wallis rank sum test", name, found.pvalue, figures)


@r_function("bartlett.test", package="stats", labels="expressions")
def bartlett_test(x: Any, g: Any = None, *, data: Any = None) -> HypothesisTest:
    """Bartlett's test that several groups have one variance."""
    from scipy.stats import bartlett

    samples, name = _samples(x, g, data, is_grouping=True)
    if len(samples) < 2 or min(map(len, samples)) < 2:
        raise InputError("bartlett.test needs at least two groups, of at least two values.")
    found = bartlett(*samples)
    figures = {"Bartlett's K-squared": found.statistic, "df": len(samples) - 1}
    return result_of("Bartlett test of homogeneity of variances", name, found.pvalue, figures)


@r_function("var.test", package="stats", labels="expressions")
def var_test(x: Any, y: Any = None, *, conf_level: Any = 0.95, data: Any = None) -> HypothesisTest:
    """The two-sided F test of two variances."""
    from scipy.stats import f

    samples, name = _samples(x, y, data, is_grouping=False)
    if len(samples) != 2 or min(map(len, samples)) < 2:
        raise InputError("var.test needs two samples of at least two values.")
    ratio, df = r_variance(samples[0]) / r_variance(samples[1]), [len(sample) - 1.0 for sample in samples]
    level, estimate = number_of(conf_level, "conf.level"), NamedFloat.of(ratio, "ratio of variances")
    interval = ratio / f.ppf([(1 + level) / 2, (1 - level) / 2], *df)
    details = details_of("true ratio of variances is not equal to 1", level, interval, estimate)
    more = {"parameter": pd.Series(df, labels(["num df", "denom df"])), "conf.int": interval, "estimate": estimate}
    return result_of(
        "F test to compare two variances",
        name,
        2 * min(f.cdf(ratio, *df), f.sf(ratio, *df)),
        {"F": ratio},
        details,
        **more,
    )
