"""Small steps of looking at data and preparing it, from base R, caret, e1071, nnet, plyr and psych."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import (
    as_formula_factor,
    atomic,
    cells_of,
    grid_of,
    integers,
    items_of,
    joined,
    numeric,
    shaped,
    sides_of,
    sort_keys,
    strings,
)
from pyr_ch6.rbase.core.frame_parts import frame_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, labels, value, vector
from pyr_ch6.rbase.frames.missing import complete_cases
from pyr_ch6.rbase.output.printing import Style, frame_lines
from pyr_ch6.rbase.statistics.draws import sample_int
from pyr_ch6.rbase.vectors.assignment import put
from pyr_ch6.rbase.vectors.factors import factor, levels, set_levels
from pyr_ch6.rbase.vectors.operators import matches
from pyr_ch6.rmath.numbers import round_as_r
from pyr_ch6.rmath.sums import r_mean, r_sum, r_variance
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "class_ind", "describe",
    "find_correlation", "kurtosis", "mapvalues", "na_fail", "revalue", "skewness", "stack", "which_is_max",
]  # fmt: skip


@r_function("na.fail", package="stats", gives="same")
def na_fail(object: Any) -> Any:
    """The value, or an error if any of it is missing."""
    if not np.all(complete_cases(object)):
        raise InputError("missing values in object")
    return object


@r_function("stack", package="utils", gives="frame")
def stack(x: Any) -> pd.DataFrame:
    """A frame's columns or a list's items, one below another. Factors are left out."""
    items, names = items_of(x)
    kept = {name: read for name, read in zip(names or (), map(vector, items), strict=False) if read.mode != "factor"}
    if not kept:
        raise InputError("stack() needs a data frame or a named list, with some vector that is no factor.")
    origins = factor(strings(name for name, read in kept.items() for _ in range(len(read))), list(kept))
    return frame_of(["values", "ind"], [joined(list(kept.values())), origins])


@r_function("mapvalues", package="plyr", gives="same", r_names={"warn_missing": "warn_missing"})
def mapvalues(x: Any, from_: Any, to: Any, warn_missing: Any = True) -> Any:
    """Replace each value or level that is in ``from_`` with its partner in ``to``."""
    if len(atomic(from_)) != len(atomic(to)):
        raise InputError("from and to must have one length.")
    if vector(x).mode == "factor":
        return set_levels(x, mapvalues(levels(x), from_, to))
    found = matches(vector(x), atomic(from_))
    return put(x, found >= 0, value=value(atomic(to).bare().at(found[found >= 0])))


@r_function("revalue", package="plyr", gives="same", r_names={"warn_missing": "warn_missing"})
def revalue(x: Any, replace: Any = None, warn_missing: Any = True) -> Any:
    """Replace strings or levels by name."""
    if vector(x).mode not in ("character", "factor"):
        raise InputError("revalue() needs text or a factor. Use mapvalues() for numbers.")
    return mapvalues(x, strings(atomic(replace).names), replace)


@r_function("class.ind", package="nnet", gives="matrix", mode="double")
def class_ind(cl: Any) -> Any:
    """A column of zeros and ones for each level."""
    read = vector(cl)
    coded = as_formula_factor(read)
    cells = (coded.codes[:, None] == np.arange(len(coded.levels))).astype(np.float64)
    return value(shaped(cells, "double", read.names and labels(read.names), labels(coded.levels)))  # type: ignore[arg-type]


@r_function("which.is.max", package="nnet", draws=True)
def which_is_max(x: Any) -> Any:
    """The position of the largest number. A tie is drawn."""
    numbers = numeric(x).data
    if np.isnan(numbers).any():
        raise InputError("which.is.max() is not offered with missing values.")
    best = np.flatnonzero(numbers == numbers.max()) + 1
    return best[sample_int(len(best), 1)[0] - 1 if len(best) > 1 else 0]


def _moment_ratio(x: Any, na_rm: Any, type: Any, power: int) -> tuple[float, int, int]:
    numbers, kind = numeric(x).data, count_of(type, "type")
    if kind not in (1, 2, 3):
        raise InputError("type must be 1, 2 or 3.")
    numbers = numbers[~np.isnan(numbers)] if flag_of(na_rm, "na.rm") else numbers
    gaps, count = numbers - r_mean(numbers), len(numbers)
    with np.errstate(all="ignore"):
        return count ** (power / 2 - 1) * r_sum(gaps**power) / np.float64(r_sum(gaps**2)) ** (power / 2), count, kind


@r_function("skewness", package="e1071", gives="scalar", mode="double")
def skewness(x: Any, na_rm: Any = False, type: Any = 3) -> Any:
    """The skewness, by one of Joanes and Gill's three definitions."""
    ratio, n, kind = _moment_ratio(x, na_rm, type, 3)
    return ratio * (np.sqrt(n * (n - 1)) / (n - 2) if kind == 2 else (1 - 1 / n) ** 1.5 if kind == 3 else 1)


@r_function("kurtosis", package="e1071", gives="scalar", mode="double")
def kurtosis(x: Any, na_rm: Any = False, type: Any = 3) -> Any:
    """The excess kurtosis, by one of Joanes and Gill's three definitions."""
    ratio, n, kind = _moment_ratio(x, na_rm, type, 4)
    if kind == 2:
        return ((n + 1) * (ratio - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))
    return ratio * ((1 - 1 / n) ** 2 if kind == 3 else 1) - 3


class Described(pd.DataFrame):
    """A frame that prints with two decimals."""

    def __repr__(self) -> str:
        return "\n".join(frame_lines(pd.DataFrame(round_as_r(self, 2), self.index, self.columns), Style()))


@r_function("describe", package="psych")
def describe(x: Any) -> Described:
    """Thirteen figures for each column. Factors and text count as their codes, and are starred."""
    columns, names = items_of(x) if is_frame(x) else ([x], ["X1"])
    rows = {}
    for k, (name, read) in enumerate(zip(names or (), map(vector, columns), strict=True), 1):
        if read.mode == "logical" or read.dim or read.missing().all():
            raise InputError(f"describe() is offered for numbers, factors and text. Leave out {name!r}.")
        v = sort_keys(read)[~read.missing()] + (is_coded := read.mode in ("factor", "character"))
        spread, middle, cut = np.sqrt(r_variance(v)), np.median(v), len(v) // 10
        centres = [
            r_mean(v),
            spread,
            middle,
            r_mean(np.sort(v)[cut : len(v) - cut]),
            1.4826 * np.median(abs(v - middle)),
        ]
        shape = [v.min(), v.max(), np.ptp(v), skewness(v), kurtosis(v), spread / np.sqrt(len(v))]
        rows[name + "*" * is_coded] = [k, len(v), *centres, *shape]
    titles = "vars n mean sd median trimmed mad min max range skew kurtosis se"
    return Described(list(rows.values()), list(rows), titles.split(), np.float64)


@r_function("findCorrelation", package="caret", gives="vector", lacks=("verbose",))
def find_correlation(x: Any, cutoff: Any = 0.9, *, names: Any = False, exact: Any = None) -> Any:
    """The columns to drop so that no correlation exceeds ``cutoff``."""
    read, limit = numeric(cells_of(x)), number_of(cutoff, "cutoff")
    sizes = np.abs(grid_of(read))
    if sizes.ndim != 2 or len(sizes) < 2 or np.isnan(sizes).any() or not np.allclose(sizes, sizes.T):
        raise InputError("findCorrelation() needs a correlation matrix without missing values.")
    is_exact = len(sizes) < 100 if exact is None else flag_of(exact, "exact")
    dropped = (_dropped_in_turn if is_exact else _dropped_at_once)(sizes, limit)
    return strings(np.array(texts_of(sides_of(read)[1]))[dropped].tolist()) if flag_of(names) else integers(dropped + 1)


def _dropped_in_turn(sizes: Floats, limit: float) -> Ints:
    """Of each close pair the one with the larger mean correlation goes, and the means are taken again."""
    left = np.where(np.eye(len(sizes), dtype=bool), np.nan, sizes)
    order = np.argsort([-r_mean(column[~np.isnan(column)]) for column in left.T], kind="stable")
    left, is_dropped = left[np.ix_(order, order)], np.zeros(len(sizes), dtype=bool)
    for i, j in np.argwhere(np.triu(left > limit)):
        if not (is_dropped[i] or is_dropped[j]):
            # caret compares the first one's mean with that of all rows but the second's.
            first, rest = (r_mean(part[~np.isnan(part)]) for part in (left[i], np.delete(left, j, axis=0).T))
            gone = i if first > rest else j
            is_dropped[gone], left[gone], left[:, gone] = True, np.nan, np.nan
    return order[is_dropped]


def _dropped_at_once(sizes: Floats, limit: float) -> Ints:
    means = sizes.mean(axis=0)
    columns, rows = np.nonzero(np.triu(sizes > limit, 1).T)
    is_column = means[columns] > means[rows]
    return np.asarray(pd.unique(np.concatenate([columns[is_column], rows[~is_column]])))
