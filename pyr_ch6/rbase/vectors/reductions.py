"""Summaries of a vector, in R's precision and with its rules for NA."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import as_mode, cells_of, joined, numeric, one, sort_keys
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NAN, Vector, blanks, is_atomic, labels, value, vector
from pyr_ch6.rmath.sums import r_mean, r_quantiles, r_sum, r_variance
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["fivenum", "iqr", "mad", "mean", "median", "prod", "quantile", "sd", "weighted_mean"]


def _known(x: Vector, na_rm: Any) -> Vector:
    return replace(x.bare(), data=x.data[~x.missing()]) if flag_of(na_rm, "na.rm") else x


def _arguments(items: Sequence[Any], named: Mapping[str, Any], na_rm: Any) -> list[Vector]:
    return [_known(cells_of(item.value), na_rm) for item in dots(items, named) if item.value is not None]


def _first_missing(parts: Sequence[Vector], combine: np.ufunc = np.add) -> np.float64:
    """For a total that is no number: NA or NaN, whichever arises first. That of nothing is NaN."""
    with np.errstate(all="ignore"):
        running = combine.accumulate(np.concatenate([*(part.data for part in parts), [NAN]]))
    return np.float64(running[np.isnan(running).argmax()])


def _summary(x: Any, na_rm: Any, compute: Callable[[Floats], Any]) -> np.float64:
    data = _known(numeric(x), na_rm).data
    with np.errstate(all="ignore"):
        return np.float64(math.nan if np.isnan(data).any() or not len(data) else compute(data))


@r_function("sum", gives="scalar")
def sum_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The total of all the arguments."""
    parts = [numeric(part, "What is summed") for part in _arguments(items, named, na_rm)]
    with np.errstate(all="ignore"):
        total = r_sum(np.array([r_sum(p.data) if p.mode == "double" else p.data.sum() for p in parts]))
    total = _first_missing(parts) if math.isnan(total) else total
    return one(total, "double" if any(part.mode == "double" for part in parts) or abs(total) >= 2**31 else "integer")


@r_function("prod", gives="scalar", mode="double")
def prod(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The product of all the arguments."""
    every = numeric(joined(_arguments(items, named, na_rm)))
    with np.errstate(all="ignore"):
        product = np.float64(every.data.prod(dtype=np.longdouble))
    return _first_missing([every], np.multiply) if math.isnan(product) else product


def _extremes(parts: Sequence[Vector], ends: Sequence[Callable[[Floats], Any]]) -> Vector:
    every = joined(parts)
    if any(part.mode == "factor" for part in parts) and not every.ordered:
        raise InputError("A factor has no least or greatest value unless it is ordered. Convert it first.")
    every = as_mode(every, "integer") if every.mode == "logical" else every
    if not len(every):
        if every.mode in ("character", "factor"):
            raise InputError("There are no values to take the least or greatest of.")
        warn("no non-missing arguments to min or max; returning Inf or -Inf")
        return Vector(np.array([math.inf if end is np.argmin else -math.inf for end in ends]), "double")
    keys = sort_keys(every)  # NumPy takes NaN for both ends, as R does.
    return every.at(np.array([end(keys) for end in ends]))


@r_function("min", gives="atomic")
def min_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The least of all the arguments."""
    return value(replace(_extremes(_arguments(items, named, na_rm), [np.argmin]), is_scalar=True))


@r_function("max", gives="atomic")
def max_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The greatest of all the arguments."""
    return value(replace(_extremes(_arguments(items, named, na_rm), [np.argmax]), is_scalar=True))


@r_function("range", gives="vector", lacks=("finite",))
def range_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The least and the greatest."""
    return value(_extremes(_arguments(items, named, na_rm), [np.argmin, np.argmax]))


def _decided_by(deciding: bool, parts: Sequence[Vector]) -> Any:
    truth = as_mode(joined([numeric(part, "A condition") for part in parts if len(part)]), "logical")
    return one(
        deciding if (truth.data == deciding).any() else math.nan if truth.missing().any() else not deciding, "logical"
    )


@r_function("any", gives="scalar", mode="logical")
def any_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """Whether any is true: NA if none is and some are NA."""
    return _decided_by(True, _arguments(items, named, na_rm))


@r_function("all", gives="scalar", mode="logical")
def all_(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """Whether all are true: NA if none is false and some are NA."""
    return _decided_by(False, _arguments(items, named, na_rm))


@r_function("mean", gives="scalar", mode="double", ignores_others=True)
def mean(x: Any, trim: Any = 0, na_rm: Any = False) -> Any:
    """The mean. As in R, that of text, a factor or a data frame is NA, with a warning."""
    if x is None or not is_atomic(x) or (read := vector(x)).mode in ("character", "factor"):
        warn("argument is not numeric or logical: returning NA")
        return np.float64(math.nan)
    share = number_of(trim, "trim")

    def compute(data: Floats) -> Any:
        if share > 0:
            cut = min(math.floor(len(data) * share), (len(data) - 1) // 2)
            data = np.sort(data)[cut : len(data) - cut]
        return r_mean(data) if read.mode == "double" else np.longdouble(data.sum()) / len(data)

    found = _summary(read, na_rm, compute)
    return _first_missing([_known(read, na_rm)]) if math.isnan(found) else found


def _middle(data: Floats) -> float:
    middle = [(len(data) - 1) // 2, len(data) // 2]
    return r_mean(np.partition(data, middle)[middle])


@r_function("median", package="stats", gives="scalar", ignores_others=True)
def median(x: Any, na_rm: Any = False) -> Any:
    """The median."""
    read = _known(numeric(x), na_rm)
    return one(_summary(read, False, _middle), read.mode if len(read) % 2 or not len(read) else "double")


@r_function("sd", package="stats", gives="scalar", mode="double")
def sd(x: Any, na_rm: Any = False) -> Any:
    """The standard deviation, with n - 1."""
    read = vector(x)
    return np.sqrt(_summary(as_mode(read, "double") if read.mode == "character" else read, na_rm, r_variance))


@r_function("mad", package="stats", gives="scalar", mode="double")
def mad(x: Any, center: Any = None, constant: Any = 1.4826, na_rm: Any = False) -> Any:
    """The median absolute deviation, scaled to estimate a normal's standard deviation."""
    centre = None if center is None else number_of(center, "center")
    spread = _summary(x, na_rm, lambda data: median(np.abs(data - (_middle(data) if centre is None else centre))))
    return number_of(constant, "constant") * spread


@r_function("weighted.mean", package="stats", gives="scalar", mode="double")
def weighted_mean(x: Any, w: Any = None, *, na_rm: Any = False) -> Any:
    """The weighted mean."""
    data = numeric(x).data
    weights = np.ones(len(data)) if w is None else numeric(w, "w").data
    if len(weights) != len(data):
        raise InputError(f"There are {len(weights):,} weights for {len(data):,} values.")
    kept = ~(np.isnan(data) & flag_of(na_rm))
    with np.errstate(all="ignore"):
        return np.float64(r_sum((data * weights)[kept & (weights != 0)])) / r_sum(weights[kept])


# R's types 4 to 9.
_NUMPY_QUANTILES = ("interpolated_inverted_cdf", "hazen", "weibull", "linear", "median_unbiased", "normal_unbiased")


@r_function("quantile", package="stats", gives="vector", ignores_others=True, lacks=("digits", "fuzz"))
def quantile(x: Any, probs: Any = None, na_rm: Any = False, names: Any = True, type: Any = 7) -> Any:
    """Quantiles, named by their percentages."""
    data = _known(numeric(x), na_rm).data
    shares = np.linspace(0, 1, 5) if probs is None else numeric(probs, "probs").data
    kind = count_of(type, "type")
    if np.isnan(data).any():
        raise InputError("quantile cannot take missing values. Add na.rm = TRUE.")
    if not np.all((shares > -1e-14) & (shares < 1 + 1e-14)) or not 4 <= kind <= 9:
        raise InputError("probs must lie between 0 and 1, and type between 4 and 9.")
    shares, found = np.clip(shares, 0, 1), blanks(len(shares), "double")
    if len(data):
        found = r_quantiles(data, shares) if kind == 7 else np.quantile(data, shares, method=_NUMPY_QUANTILES[kind - 4])  # type: ignore[call-overload]
    percentages = labels([f"{100 * share:.7g}%" for share in shares])
    return value(Vector(found, "double", index=percentages if flag_of(names) and len(shares) else None))


@r_function("IQR", package="stats", gives="scalar", mode="double")
def iqr(x: Any, na_rm: Any = False, type: Any = 7) -> Any:
    """The distance between the quartiles."""
    lower, upper = quantile(as_mode(vector(x), "double"), [0.25, 0.75], na_rm, False, type).tolist()
    return np.float64(upper - lower)


@r_function("fivenum", package="stats", gives="vector")
def fivenum(x: Any, na_rm: Any = True) -> Any:
    """Tukey's five numbers: the ends, the hinges and the median."""
    read = numeric(x)
    order = np.argsort(read.data, kind="stable")[: np.count_nonzero(~read.missing())]
    if not len(order) or (len(order) < len(read) and not flag_of(na_rm)):
        return value(Vector(blanks(5, "logical"), "logical"))
    hinge = (len(order) + 3) // 2 / 2
    depths = np.array([1, hinge, (len(order) + 1) / 2, len(order) + 1 - hinge, len(order)]) - 1
    lower, upper = (read.at(order[side(depths).astype(int)]) for side in (np.floor, np.ceil))
    return value(Vector(0.5 * (lower.data + upper.data), "double", index=lower.index if lower.names else None))
