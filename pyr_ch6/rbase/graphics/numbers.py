"""The numbers behind R's plots, which scripts use too: pretty breaks, histograms, boxes and densities."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import numeric
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, value, vector
from pyr_ch6.rbase.models.shapes import Report, constant, in_r_order
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.vectors.reductions import fivenum
from pyr_ch6.rmath.numbers import signif
from pyr_ch6.rmath.sums import r_quantiles, r_variance
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["boxplot_stats", "density", "pretty"]

_MOST_BREAKS = 10**6
# How strongly each larger unit is preferred to the one before.
_UNITS = ((2, 1.5), (5, 2.75), (10, 1.5))


@dataclass(frozen=True, eq=False, repr=False)
class Histogram(Report):
    items: Mapping[str, Any]


@r_function("pretty", gives="vector", mode="double", complete=True)
def pretty(x: Any, n: Any = 5, min_n: Any = None) -> Floats:
    """About ``n`` + 1 round numbers that cover ``x``."""
    data, wanted = numeric(x).data, min(count_of(n, "n"), _MOST_BREAKS)
    data, fewest = data[np.isfinite(data)], wanted // 3 if min_n is None else count_of(min_n, "min.n")
    if not len(data):
        return data
    low, high = float(data.min()), float(data.max())
    size = max(abs(low), abs(high))
    if high - low > size * 1e-14:
        cell = (high - low) / max(wanted, 1)
    else:
        cell = (9 + size / 10 if size > 10 else size or 1) * 0.75 / max(fewest, 1)
    unit = base = 10.0 ** math.floor(math.log10(cell))
    for times, bias in _UNITS:
        unit = times * base if times * base - cell < bias * (cell - unit) else unit
    first, last = math.floor(low / unit + 1e-10), math.ceil(high / unit - 1e-10)
    if (lacking := fewest - (last - first)) > 0:
        below = lacking // 2 + lacking % 2 * (first >= 0)
        first, last = first - below, last + lacking - below
    ends = min(first * unit, low), max(last * unit, high)
    breaks = np.linspace(*ends, last - first + 1)
    return np.where(np.abs(breaks) < 1e-14 * unit, 0.0, breaks)


def _spread(data: Floats) -> float:
    return float(np.diff(r_quantiles(data, np.array([0.25, 0.75])))[0])


def _class_count(data: Floats, rule: Any) -> int:
    rule = choice_of(str(rule).lower(), "breaks", ("sturges", "scott", "fd", "freedman-diaconis"))
    if rule == "sturges":
        return math.ceil(math.log2(len(data)) + 1)
    if rule == "scott":
        width = 3.5 * math.sqrt(r_variance(data))
    elif not (width := 2 * _spread(np.array([signif(number, 5) for number in data.tolist()]))):
        raise InputError("The Freedman-Diaconis rule is offered only where the quartiles differ.")
    return max(math.ceil(np.ptp(data) / (width * len(data) ** (-1 / 3))), 1) if width > 0 else 1


def histogram(x: Any, breaks: Any, include_lowest: bool, right: bool, name: str) -> Histogram:
    data = numeric(x).data
    data = data[np.isfinite(data)]
    if not len(data):
        raise InputError("hist() needs at least one finite number.")
    breaks = _class_count(data, breaks) if isinstance(breaks, str) else breaks
    edges = numeric(breaks, "breaks").data
    edges, is_even = (pretty(data, edges[0], 1), True) if len(edges) == 1 else (np.sort(edges), False)
    widths = np.diff(edges)
    # As in R, a number within a hair of an edge counts as on it.
    hair = 1e-7 * (
        np.median(widths) if len(edges) > 5 else np.ptp(data) if len(edges) <= 3 else widths[widths > 0].min()
    )
    shifts = np.full(len(edges), hair if right else -hair)
    shifts[0 if right else -1] *= -1 if include_lowest else 1
    bins = np.searchsorted(edges + shifts, data, side="left" if right else "right") - 1
    if include_lowest:
        bins[data == (edges + shifts)[0 if right else -1]] = 0 if right else len(widths) - 1
    if bins.min() < 0 or bins.max() >= len(widths):
        raise InputError("Some values of x lie outside the breaks. Widen them.")
    counts = np.bincount(bins, minlength=len(widths))
    items = {
        "breaks": edges,
        "counts": counts,
        "density": counts / (len(data) * widths),
        "mids": 0.5 * (edges[1:] + edges[:-1]),
        "xname": name,
        "equidist": is_even or bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
    }

    def text() -> str:
        return "\n".join([*lines_of(items, Style()), 'attr(,"class")', '[1] "histogram"'])

    return Histogram(text, ("histogram",), {key: constant(item) for key, item in items.items()}, items)


def own_vector(x: Any) -> Vector:
    """In R a frame's column does not take the rows' names."""
    return vector(x) if getattr(x, "name", None) is None else vector(x).bare()


@r_function("boxplot.stats", package="grDevices", gives="list")
def boxplot_stats(x: Any, coef: Any = 1.5) -> dict[str, Any]:
    """A box's five numbers, count, notch and outliers."""
    read, reach = numeric(own_vector(x)).flat(), number_of(coef, "coef")
    five, n = vector(fivenum(read.data)).data.copy(), int((~read.missing()).sum())
    spread = five[3] - five[1]
    is_out = (read.data < five[1] - reach * spread) | (read.data > five[3] + reach * spread)
    is_out = (is_out if math.isfinite(spread) else np.isinf(read.data)) & (reach > 0)
    if is_out.any():
        five[[0, 4]] = np.nanmin(read.data[~is_out]), np.nanmax(read.data[~is_out])
    out = read.at(np.flatnonzero(is_out))
    with np.errstate(all="ignore"):
        notch = five[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(n)
    out = out if out.names else Vector(out.data, out.mode)
    return {"stats": five, "n": np.int64(n), "conf": notch, "out": value(out)}


def _bandwidth(data: Floats) -> float:
    """Silverman's rule of thumb."""
    if len(data) < 2:
        raise InputError("density() needs at least two numbers to choose a bandwidth.")
    sd = math.sqrt(r_variance(data))
    return float(0.9 * (min(sd, _spread(data) / 1.34) or sd or abs(data[0]) or 1) * len(data) ** -0.2)


@r_function("density", package="stats")
def density(
    x: Any,
    bw: Any = "nrd0",
    adjust: Any = 1,
    *,
    n: Any = 512,
    from_: Any = None,
    to: Any = None,
    cut: Any = 3,
    na_rm: Any = False,
) -> Report:
    """A Gaussian kernel density, with the fields ``x``, ``y``, ``bw`` and ``n``. Its printed text is not offered."""
    read = numeric(x)
    if read.missing().any() and not flag_of(na_rm, "na.rm"):
        raise InputError("x has missing values. Give density() na.rm = TRUE.")
    known = read.data[~read.missing()]
    data, count = known[np.isfinite(known)], count_of(n, "n")
    is_rule = isinstance(bw, str) and choice_of(bw.lower(), "bw", ("nrd0",)) and bw.lower() == "nrd0"
    width = (_bandwidth(data) if is_rule else number_of(bw, "bw")) * number_of(adjust, "adjust")
    start = data.min() - number_of(cut, "cut") * width if from_ is None else number_of(from_, "from")
    end = data.max() + number_of(cut, "cut") * width if to is None else number_of(to, "to")
    # R spreads the mass over a grid, smooths that, and interpolates.
    size = max(512, 2 ** math.ceil(math.log2(count)))
    grid, step = np.linspace(start - 4 * width, end + 4 * width, size, retstep=True)
    places = (data - grid[0]) / step + 1
    places = places[(places >= 0) & (places < size + 1)]
    left = places.astype(np.int64)
    mass = np.bincount(left, 1 - (places - left), size + 2) + np.bincount(left + 1, places - left, size + 2)
    kernel = np.exp(-0.5 * (np.arange(1 - size, size) * step / width) ** 2) / (width * math.sqrt(2 * math.pi))
    heights = np.convolve(mass[1:-1] / len(known), kernel, "valid")
    points = np.linspace(start, end, count)
    items = {"x": points, "y": np.interp(points, grid, heights), "bw": width, "n": np.int64(len(known))}

    def text() -> str:
        raise InputError("Printing a density is not offered. Print its x, y or bw.")

    offered = {name: constant(item) for name, item in items.items()}
    return Report(text, ("density",), in_r_order("x y bw n old.coords call data.name has.na", offered))
