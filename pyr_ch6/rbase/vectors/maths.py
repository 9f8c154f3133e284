"""Functions of each number, and running totals."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import (
    as_mode,
    common_mode,
    frame_like,
    items_of,
    numeric,
    per_distinct,
    within_integers,
)
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.positions import ALL
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, value, with_nan
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rbase.vectors.operators import divide, paired, subtract
from pyr_ch6.rmath import libm, numbers
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import warn

__all__ = [
    "acos", "asin", "atan", "atan2", "ceiling", "choose", "cos", "cosh", "cummax", "cummin", "cumprod", "cumsum",
    "diff", "exp", "expm1", "factorial", "floor", "gamma", "lfactorial", "lgamma", "log", "log1p", "log2", "log10",
    "pmax", "pmin", "sign", "signif", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
]  # fmt: skip


def _per_column(x: Any, compute: Callable[[Vector], Vector]) -> Any:
    if is_frame(x):
        items, names = items_of(x)
        read = [numeric(item, f"The column {name!r}") for item, name in zip(items, names or (), strict=True)]
        return frame_like(x, [_per_column(item, compute) for item in read])
    with np.errstate(all="ignore"):
        return value(compute(numeric(x)))


def _each(x: Any, compute: Callable[[Floats], Any], keeps_whole: bool = False) -> Any:
    def apply(read: Vector) -> Vector:
        data = np.asarray(compute(read.data), dtype=np.float64)
        if (np.isnan(data) & ~read.missing()).any():
            warn("NaNs produced")
        data = with_nan(data, read.not_numbers() | ~read.missing())
        return read.holding(data, "integer" if keeps_whole and read.mode != "double" else "double")

    return _per_column(x, apply)


def _special(name: str) -> Callable[..., Any]:
    def compute(*data: Floats) -> Any:
        from scipy import special  # Slow to import, and seldom needed.

        return getattr(special, name)(*data)

    return compute


def _math(name: str, what: str, compute: Callable[[Floats], Any] | None = None) -> Callable[[Any], Any]:
    def apply(x: Any) -> Any:
        return _each(x, compute or functools.partial(libm.apply, name))

    return declared(apply, name, f"{what} of each number.", gives="elementwise")


def _gamma(data: Floats) -> Any:
    return np.where(data == 0, math.nan, _special("gamma")(data))


sqrt = _math("sqrt", "The square root", np.sqrt)
exp = _math("exp", "The exponential")
expm1 = _math("expm1", "The exponential, less 1,")
log2 = _math("log2", "The binary logarithm")
log10 = _math("log10", "The common logarithm")
log1p = _math("log1p", "The logarithm of 1 more than the value")
sin = _math("sin", "The sine")
cos = _math("cos", "The cosine")
tan = _math("tan", "The tangent")
asin = _math("asin", "The arcsine")
acos = _math("acos", "The arccosine")
atan = _math("atan", "The arctangent")
sinh = _math("sinh", "The hyperbolic sine", np.sinh)
cosh = _math("cosh", "The hyperbolic cosine", np.cosh)
tanh = _math("tanh", "The hyperbolic tangent")
floor = _math("floor", "The floor", np.floor)
ceiling = _math("ceiling", "The ceiling", np.ceil)
trunc = _math("trunc", "The whole part", np.trunc)
sign = _math("sign", "The sign", np.sign)
gamma = _math("gamma", "The gamma function", _gamma)
lgamma = _math("lgamma", "The logarithm of the gamma function", _special("gammaln"))
factorial = _math("factorial", "The factorial", lambda data: _gamma(data + 1))
lfactorial = _math("lfactorial", "The logarithm of the factorial", lambda data: _special("gammaln")(data + 1))


@r_function("abs", gives="elementwise")
def abs_(x: Any) -> Any:
    """The size of each number."""
    return _each(x, np.abs, keeps_whole=True)


@r_function("log", gives="elementwise")
def log(x: Any, base: Any = None) -> Any:
    """The logarithm, by default the natural one."""
    if base is None:
        return _each(x, functools.partial(libm.apply, "log"))
    exact = {2.0: log2, 10.0: log10}.get(number_of(base, "base"))
    return exact(x) if exact else divide(log(x), log(number_of(base, "base")))


@r_function("round", gives="elementwise")
def round_(x: Any, digits: Any = 0) -> Any:
    """Round as R does: to the nearer neighbour, and to the even one on a tie."""
    decimals = math.floor(number_of(digits, "digits") + 0.5)
    return _each(x, lambda data: numbers.round_as_r(data, decimals))


@r_function("signif", gives="elementwise")
def signif(x: Any, digits: Any = 6) -> Any:
    """Round to so many significant digits."""
    count = max(round(number_of(digits, "digits")), 1)
    return _each(x, lambda data: per_distinct(data, lambda n: numbers.signif(n, count), math.nan))


@r_function("atan2")
def atan2(y: Any, x: Any) -> Any:
    """The angle of each point."""
    return value(paired(numeric(y, "y"), numeric(x), np.arctan2, "double"))


@r_function("choose")
def choose(n: Any, k: Any) -> Any:
    """The number of ways to choose ``k`` of ``n``."""

    def compute(top: Floats, chosen: Floats) -> Floats:
        chosen = np.rint(chosen)
        sign, upper = np.where(top < 0, (-1.0) ** chosen, 1), np.where(top < 0, chosen - top - 1, top)
        ways = np.where(chosen < 0, 0 * top, sign * _special("binom")(upper, chosen))
        return np.where(top % 1 == 0, np.rint(ways), ways)

    return value(paired(numeric(n, "n"), numeric(k, "k"), compute, "double"))


def _parallel(items: list[Any], choose: Callable[[Floats, Floats], Floats]) -> Any:
    first, *others = [numeric(item.value) for item in items]
    best = as_mode(first, "integer") if first.mode == "logical" else first
    for other in others:
        best = paired(best, other.bare(), choose, common_mode(best, other))
    return value(best)


@r_function("pmin")
def pmin(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The least at each position."""
    return _parallel(dots(items, named), np.fmin if flag_of(na_rm) else np.minimum)


@r_function("pmax")
def pmax(*items: Any, na_rm: Any = False, **named: Any) -> Any:
    """The greatest at each position."""
    return _parallel(dots(items, named), np.fmax if flag_of(na_rm) else np.maximum)


def _cumulative(name: str, what: str, combine: np.ufunc) -> Callable[[Any], Any]:
    def running(read: Vector) -> Vector:
        data = combine.accumulate(read.data.astype(np.longdouble)).astype(np.float64)
        if read.mode == "double" or combine is np.multiply:
            return read.flat().holding(data, "double")
        return read.flat().holding(data + 0 * np.cumsum(within_integers(data)), "integer")

    def apply(x: Any) -> Any:
        return _per_column(x, running)

    return declared(apply, name, f"The running {what}, which is NA from the first NA on.")


cumsum = _cumulative("cumsum", "total", np.add)
cumprod = _cumulative("cumprod", "product", np.multiply)
cummin = _cumulative("cummin", "minimum", np.minimum)
cummax = _cumulative("cummax", "maximum", np.maximum)


@r_function("diff")
def diff(x: Any, lag: Any = 1, differences: Any = 1) -> Any:
    """Each element, or row, less the one ``lag`` before it."""
    if hasattr(type(x), "differences"):
        return x.differences()
    read, step = numeric(x), count_of(lag, "lag")
    x, others = value(replace(read, is_scalar=False)), [ALL] * (len(read.dim or (0,)) - 1)
    length = read.dim[0] if read.dim else len(read)
    if step * count_of(differences, "differences") >= length:
        return take(x, 0)
    for _ in range(count_of(differences, "differences")):
        length -= step
        earlier = np.arange(length) + 1
        x = subtract(take(x, earlier + step, *others, drop=False), take(x, earlier, *others, drop=False))
    return x
