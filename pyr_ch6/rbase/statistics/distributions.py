"""Densities, distribution functions and quantiles, from SciPy, with R's parameters."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import flag_of
from pyr_ch6.rbase.core.coercion import numeric, recycled
from pyr_ch6.rbase.core.registry import declared
from pyr_ch6.rbase.core.values import value
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "dbeta", "dbinom", "dchisq", "dexp", "df", "dgamma", "dlogis", "dnorm", "dpois", "dt", "dunif", "pbeta", "pbinom",
    "pchisq", "pexp", "pf", "pgamma", "plogis", "pnorm", "ppois", "pt", "punif", "qbeta", "qbinom", "qchisq", "qexp",
    "qf", "qgamma", "qlogis", "qnorm", "qpois", "qt", "qunif",
]  # fmt: skip

Function = Callable[..., Any]
_FIRST = {"d": "x", "p": "q", "q": "p"}
_WHAT = {"d": "density", "p": "distribution function", "q": "quantile function"}


def _compute(prefix: str, family: Any, arguments: Any, at: Any, upper: bool, logged: bool) -> Any:
    if prefix == "q":
        found = (family.isf if upper else family.ppf)(np.exp(at) if logged else at, *arguments)
        return np.maximum(found, family.support(*arguments)[0])  # SciPy starts counts at -1.
    method = ("sf" if upper else "cdf") if prefix == "p" else "pmf" if hasattr(family, "pmf") else "pdf"
    return getattr(family, "log" * logged + method)(at, *arguments)


def _one(prefix: str, name: str, title: str, scipy_name: str, for_scipy: Function) -> Function:
    def parameter(name: str, **default: Any) -> inspect.Parameter:
        return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, **default)

    own = inspect.signature(for_scipy).parameters
    switches = {"log": False} if prefix == "d" else {"lower_tail": True, "log_p": False}
    flags = [parameter(switch, default=default) for switch, default in switches.items()]
    if name in _MORE_IN_R:
        flags = [flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags]
    signature = inspect.Signature([parameter(_FIRST[prefix]), *own.values(), *flags])

    def function(*positional: Any, **named: Any) -> Any:
        from scipy import stats  # Slow to import.

        given = signature.bind(*positional, **named)
        given.apply_defaults()
        read = [numeric(given.arguments[key], key) for key in (_FIRST[prefix], *own)]
        longest = max(read, key=len) if all(map(len, read)) else min(read, key=len)
        at, *parameters = (recycled(each.data, len(longest)) for each in read)
        upper = not flag_of(given.arguments.get("lower_tail", True))
        logged = flag_of(given.arguments["log" if prefix == "d" else "log_p"])
        with np.errstate(all="ignore"):
            found = _compute(prefix, getattr(stats, scipy_name), for_scipy(*parameters), at, upper, logged)
        known = ~np.isnan([at, *parameters]).any(axis=0)
        if (np.isnan(found) & known).any():
            raise InputError(f"{prefix}{name} has no value for these arguments: one is at or beyond its limits.")
        return value(longest.holding(np.asarray(found, dtype=np.float64), "double"))

    function.__signature__ = signature  # type: ignore[attr-defined]
    return declared(function, prefix + name, f"The {title} {_WHAT[prefix]}.", package="stats", mode="double")


# In R these take another parameter before the switches, so a switch must be given by name.
_MORE_IN_R = ("t", "chisq", "f", "beta", "gamma")


def _distribution(name: str, title: str, scipy_name: str, for_scipy: Function) -> list[Function]:
    """``for_scipy`` takes R's parameters and gives SciPy's."""
    return [_one(prefix, name, title, scipy_name, for_scipy) for prefix in "dpq"]


dnorm, pnorm, qnorm = _distribution("norm", "normal", "norm", lambda mean=0, sd=1: (mean, sd))
dlogis, plogis, qlogis = _distribution("logis", "logistic", "logistic", lambda location=0, scale=1: (location, scale))
dunif, punif, qunif = _distribution("unif", "uniform", "uniform", lambda min=0, max=1: (min, max - min))
dexp, pexp, qexp = _distribution("exp", "exponential", "expon", lambda rate=1: (0, 1 / rate))
dt, pt, qt = _distribution("t", "t", "t", lambda df: (df,))
dchisq, pchisq, qchisq = _distribution("chisq", "chi-squared", "chi2", lambda df: (df,))
df, pf, qf = _distribution("f", "F", "f", lambda df1, df2: (df1, df2))
dbeta, pbeta, qbeta = _distribution("beta", "beta", "beta", lambda shape1, shape2: (shape1, shape2))
dgamma, pgamma, qgamma = _distribution("gamma", "gamma", "gamma", lambda shape, rate=1: (shape, 0, 1 / rate))
dbinom, pbinom, qbinom = _distribution("binom", "binomial", "binom", lambda size, prob: (size, prob))
dpois, ppois, qpois = _distribution("pois", "Poisson", "poisson", lambda lambda_: (lambda_,))
