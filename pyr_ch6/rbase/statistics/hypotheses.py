"""The chi-squared, correlation and t tests. SciPy is imported only when one is run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of, number_of
from pyr_ch6.rbase.core.coercion import as_formula_factor, cells_of, grid_of, numeric
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.core.values import Vector, labels, value, vector
from pyr_ch6.rbase.frames.grouped import formula_sides
from pyr_ch6.rbase.frames.missing import complete_cases
from pyr_ch6.rbase.frames.tables import table
from pyr_ch6.rbase.output.printing import Printout, Style, lines_of
from pyr_ch6.rbase.vectors.algebra import cor
from pyr_ch6.rmath.numbers import format_number, format_numbers
from pyr_ch6.rmath.options import OPTIONS
from pyr_ch6.rmath.sums import r_mean, r_sum, r_variance
from pyr_ch6.rmath.tables import format_p_values
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["chisq_test", "cor_test", "format_pval", "t_test"]


@dataclass(frozen=True)
class HypothesisTest:
    """R's ``htest``."""

    fields: dict[str, Any]
    details: Callable[[], Sequence[str]] = tuple

    def __str__(self) -> str:
        digits, found = OPTIONS["digits"], self.fields
        p = format_p_values([found["p.value"]], max(digits - 3, 1))[0]
        parts = [vector(found[k]) for k in ("statistic", "parameter") if k in found]
        figures = [
            f"{name} = {format_number(number, max(digits - 2, 1))}"
            for part in parts
            for name, number in zip(part.names or (), part.data, strict=True)
        ]
        figures.append(f"p-value {p}" if p.startswith("<") else f"p-value = {p}")
        heading = ["", f"\t{found['method'].strip()}", "", f"data:  {found['data.name']}"]
        return "\n".join([*heading, ", ".join(figures), *self.details(), ""])


@fields_of.register
def _(x: HypothesisTest) -> Mapping[str, Callable[[], Any] | None]:
    return {name: (lambda field=field: field) for name, field in x.fields.items()}  # type: ignore[misc]


classes_of.register(HypothesisTest, lambda x: ("htest",))


def result_of(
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


def with_label(x: Any, default: str) -> tuple[Any, str]:
    return (x.value, x.label or default) if isinstance(x, Item) else (x, default)


def _expected(counts: Floats) -> Floats:
    margins = [
        counts.sum(axis=tuple(k for k in range(counts.ndim) if k != axis), keepdims=True) for axis in range(counts.ndim)
    ]
    return np.asarray(math.prod(margins) / counts.sum() ** (counts.ndim - 1))


def _chi_squared(counts: Floats, expected: Floats, df: int, correction: float = 0) -> tuple[float, float]:
    from scipy.special import chdtrc

    with np.errstate(all="ignore"):
        statistic = r_sum(((np.abs(counts - expected) - correction) ** 2 / expected).ravel(order="F"))
    return statistic, float(chdtrc(df, statistic))


def table_summary(x: Any) -> Printout:
    counts = grid_of(numeric(x))
    lines = [f"Number of cases in table: {format_number(counts.sum())} ", f"Number of factors: {counts.ndim} "]
    if counts.ndim > 1:
        expected, df = _expected(counts), counts.size - 1 - sum(size - 1 for size in counts.shape)
        statistic, p = _chi_squared(counts, expected, df)
        figures = f"\tChisq = {format_number(round(statistic, 4), 4)}, df = {df}, p-value = {format_number(p, 4)}"
        lines += ["Test for independence of all factors:", figures]
        lines += ["\tChi-squared approximation may be incorrect"] * bool((expected < 5).any())
    return Printout(lambda: lines)


def cross_counts(x: Any, y: Any, function: str) -> tuple[Vector, str]:
    """The counts that were given, or those of two factors; and what to call them."""
    (x, name), (y, y_name) = with_label(x, "x"), with_label(y, "y")
    observed = cells_of(x)
    if y is not None and not observed.is_matrix:
        both = ~observed.missing() & ~vector(y).missing()
        factors = [as_formula_factor(vector(each)).take(both).drop_unused() for each in (x, y)]
        if min(len(factor.levels) for factor in factors) < 2:
            raise InputError(f"{function} needs at least two levels on each side.")
        observed = vector(table(*(Vector(each.codes, "factor", each.levels) for each in factors), dnn=[name, y_name]))
        name = f"{name} and {y_name}"
    return observed, name


@r_function("chisq.test", package="stats", labels="expressions")
def chisq_test(x: Any, y: Any = None, correct: bool = True, p: Any = None, rescale_p: bool = False) -> HypothesisTest:
    """Pearson's test of a table, of two factors, or of counts against shares."""
    observed, name = cross_counts(x, y, "chisq.test")
    counts = grid_of(numeric(observed))
    if not (counts >= 0).all() or not counts.sum() or counts.ndim > 2:
        raise InputError("chisq.test needs a vector or a two-way table of counts, none negative or missing.")
    correction, method = 0.0, "Pearson's Chi-squared test"
    if counts.ndim == 2 and min(counts.shape) > 1:
        expected, df = _expected(counts), (counts.shape[0] - 1) * (counts.shape[1] - 1)
        if correct and df == 1 and (correction := min(0.5, np.abs(counts - expected).min())):
            method += " with Yates' continuity correction"
    else:
        shares = np.full(counts.size, 1 / counts.size) if p is None else numeric(p, "p").data
        shares = shares / r_sum(shares) if rescale_p else shares
        if len(shares) != counts.size or abs(shares.sum() - 1) > 1.5e-8:
            raise InputError("p must have one share for each count, and sum to 1.")
        counts, df, method = counts.ravel(), counts.size - 1, "Chi-squared test for given probabilities"
        expected = counts.sum() * shares
    if (expected < 5).any():
        warn("Chi-squared approximation may be incorrect")
    statistic, p_value = _chi_squared(counts, expected, df, correction)
    with np.errstate(all="ignore"):
        residuals = (counts - expected) / np.sqrt(expected)
    return HypothesisTest(
        {
            "statistic": NamedFloat.of(statistic, "X-squared"),
            "parameter": NamedFloat.of(df, "df"),
            "p.value": p_value,
            "method": method,
            "data.name": name,
            "observed": value(observed),
            "expected": value(replace(observed.holding(expected.ravel(order="F"), "double"), is_table=False)),
            "residuals": value(observed.holding(residuals.ravel(order="F"), "double")),
        }
    )


@r_function("cor.test", package="stats", labels="expressions")
def cor_test(x: Any, y: Any, *, method: str = "pearson", conf_level: float = 0.95) -> HypothesisTest:
    """The two-sided test of Pearson's correlation."""
    from scipy.special import ndtri, stdtr

    choice_of(method, "method", ["pearson"])
    (x, name), (y, y_name) = with_label(x, "x"), with_label(y, "y")
    both = complete_cases(x, y)
    df, estimate = int(both.sum()) - 2, float(cor(numeric(x).data[both], numeric(y, "y").data[both]))
    if df < 2:
        raise InputError("cor.test needs at least four complete pairs.")
    with np.errstate(divide="ignore"):
        t = math.sqrt(df) * estimate / np.sqrt(1 - estimate**2)
        interval = np.tanh(np.arctanh(estimate) + np.array([-1, 1]) * ndtri((1 + conf_level) / 2) / math.sqrt(df - 1))
    named = NamedFloat.of(estimate, "cor")
    fields = {
        "statistic": NamedFloat.of(t, "t"),
        "parameter": NamedFloat.of(df, "df"),
        "p.value": 2 * stdtr(df, -abs(t)),
    }
    fields |= {"estimate": named, "method": "Pearson's product-moment correlation", "data.name": f"{name} and {y_name}"}
    details = details_of("true correlation is not equal to 0", conf_level, interval, named)
    return HypothesisTest(fields | {"conf.int": interval}, details)


def details_of(alternative: str, level: float, interval: Floats | None, estimate: Any) -> Callable[[], Sequence[str]]:
    def lines() -> list[str]:
        limits = (
            []
            if interval is None
            else [
                f"{format_number(100 * level)} percent confidence interval:",
                " " + " ".join(format_numbers(interval)),
            ]
        )
        return [f"alternative hypothesis: {alternative}", *limits, "sample estimates:", *lines_of(estimate, Style())]

    return lines


@r_function("t.test", package="stats", labels="expressions")
def t_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: Any = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Any = None,
) -> HypothesisTest:
    """Student's or Welch's test of one mean, of two, or of ``value ~ group``."""
    from scipy.special import stdtr, stdtrit

    (x, name), (y, y_name) = with_label(x, "x"), with_label(y, "y")
    side, mu = choice_of(alternative, "alternative", ("two.sided", "less", "greater")), number_of(mu, "mu")
    titles, subject = ["mean of x", "mean of y"], "difference in means"
    if isinstance(x, str):
        (response,), (group,) = formula_sides(x, y if data is None else with_label(data, "")[0])
        numbers = numeric(response.value, str(response.name)).data
        factor = as_formula_factor(vector(group.value)).take(~np.isnan(numbers)).drop_unused()
        if len(factor.levels) != 2 or paired:
            raise InputError(f"{group.name} must have two levels, and a formula cannot give pairs.")
        samples = [numbers[~np.isnan(numbers)][factor.codes == code] for code in (0, 1)]
        name, titles = f"{response.name} by {group.name}", [f"mean in group {level}" for level in factor.levels]
        subject += " between group {} and group {}".format(*factor.levels)
    else:
        samples = [numeric(each).data for each in (x, y) if each is not None]
        name = name if y is None else f"{name} and {y_name}"
        samples = [samples[0] - samples[1]] if paired else samples
        samples = [sample[~np.isnan(sample)] for sample in samples]
    sizes, means, variances = (np.array(list(map(measure, samples))) for measure in (len, r_mean, r_variance))
    if min(sizes) < 2 or not variances.any():
        raise InputError("t.test needs at least two values in each group, and some that differ.")
    df, squares, method = float(sum(sizes - 1)), variances / sizes, "Two Sample t-test"
    if len(samples) == 1:
        method, subject = ("Paired t-test", "mean difference") if paired else ("One Sample t-test", "mean")
        titles = [subject if paired else "mean of x"]
    elif var_equal:
        squares = sum((sizes - 1) * variances) / df / sizes
    else:
        df, method = sum(squares) ** 2 / sum(squares**2 / (sizes - 1)), f"Welch {method}"
    error, difference = math.sqrt(sum(squares)), means[0] - sum(means[1:])
    t = (difference - mu) / error
    p_value = {"two.sided": 2 * stdtr(df, -abs(t)), "less": stdtr(df, t), "greater": stdtr(df, -t)}[side]
    margin = error * stdtrit(df, (1 + conf_level) / 2 if side == "two.sided" else conf_level)
    interval = np.where(
        [side == "less", side == "greater"], [-np.inf, np.inf], [difference - margin, difference + margin]
    )
    estimate = pd.Series(means, labels(titles))
    relation = "not equal to" if side == "two.sided" else f"{side} than"
    details = details_of(f"true {subject} is {relation} {format_number(mu)}", conf_level, interval, estimate)
    fields = {"statistic": NamedFloat.of(t, "t"), "parameter": NamedFloat.of(df, "df"), "p.value": p_value}
    fields |= {"conf.int": interval, "estimate": estimate, "null.value": NamedFloat.of(mu, subject), "stderr": error}
    return HypothesisTest(fields | {"alternative": side, "method": method, "data.name": name}, details)


@r_function("format.pval", gives="atomic", mode="character", complete=True)
def format_pval(pv: Any, digits: Any = None) -> Any:
    """p-values as text."""
    read = numeric(pv, "pv").bare()
    texts = format_p_values(
        read.data, max(OPTIONS["digits"] - 2, 1) if digits is None else int(number_of(digits, "digits"))
    )
    return value(read.holding(np.array(texts, dtype=object), "character"))
