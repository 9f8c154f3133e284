"""Random draws on the stream that the models share, equal to R's seed for seed."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import numeric, recycled, shaped, sides_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_atomic, value, vector
from pyr_ch6.rbase.vectors.algebra import eigen
from pyr_ch6.rbase.vectors.attributes import length
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rmath import draws, variates
from pyr_ch6.rmath.numbers import round_as_r
from pyr_ch6.rmath.stream import SampleKind, shared_stream
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "jitter", "mvrnorm", "rbinom", "rexp", "rlnorm", "rng_kind", "rng_version", "rnorm", "rpois", "runif", "sample",
    "sample_int", "set_seed",
]  # fmt: skip


def _sample_kind(kind: Any, normal_kind: Any, sample_kind: Any) -> SampleKind:
    for given, what, offered in ((kind, "kind", "Mersenne-Twister"), (normal_kind, "normal.kind", "Inversion")):
        if given is not None:
            choice_of(given, what, (offered, "default"))
    if sample_kind is None:
        return shared_stream().sample_kind
    chosen = choice_of(sample_kind, "sample.kind", ("Rejection", "Rounding", "default"))
    return "Rounding" if chosen == "Rounding" else "Rejection"


@r_function("set.seed", gives="nothing")
def set_seed(seed: Any, kind: Any = None, normal_kind: Any = None, sample_kind: Any = None) -> None:
    """Seed the stream. ``sample_kind="Rounding"`` samples as R did before 3.6.0."""
    number = time.time_ns() % 2**31 if seed is None else number_of(vector(seed).data[:1], "seed")
    draws.set_seed(number, _sample_kind(kind, normal_kind, sample_kind))


@r_function("RNGkind", gives="nothing")
def rng_kind(kind: Any = None, normal_kind: Any = None, sample_kind: Any = None) -> None:
    """Change the way of sampling. Only R's default generator is offered."""
    stream, sampling = shared_stream(), _sample_kind(kind, normal_kind, sample_kind)
    if kind is not None:  # Naming a generator makes R seed it from one draw.
        seed = int(stream.uniforms(1)[0] * (2**32 - 1))
        draws.set_seed(seed - 2**32 * (seed >= 2**31), sampling)
    else:
        state = stream.random_seed
        state[0] = state[0] % 10_000 + 10_000 * (sampling == "Rejection")
        stream.restore(state)


@r_function("RNGversion", gives="nothing")
def rng_version(vstr: Any) -> None:
    """Draw as an older version of R did, back to 1.7.0."""
    version = tuple(int(part) for part in str(vector(vstr).data[0]).split(".")[:2])
    if version < (1, 7):
        raise InputError("The generators of R before 1.7.0 are not offered.")
    rng_kind("default", sample_kind="Rounding" if version < (3, 6) else "Rejection")


@r_function("sample.int", gives="vector", mode="integer", complete=True, draws=True)
def sample_int(n: Any, size: Any = None, replace: Any = False, prob: Any = None) -> Any:
    """Draw from 1 to ``n``."""
    count = None if size is None else count_of(size, "size")
    weights = None if prob is None else numeric(prob, "prob").data
    return draws.sample(number_of(n, "n"), count, flag_of(replace, "replace"), weights) + 1


@r_function("sample", draws=True)
def sample(x: Any, size: Any = None, replace: Any = False, prob: Any = None) -> Any:
    """Draw elements or, if ``x`` is one number of at least 1, draw from 1 to that."""
    if is_atomic(x) and length(x) == 1 and vector(x).mode in ("integer", "double") and 1 <= vector(x).data[0] < np.inf:
        return sample_int(x, size, replace, prob)
    return take(x, sample_int(length(x), size, replace, prob))


def _count(n: Any) -> int:
    return count_of(n, "n") if length(n) == 1 else int(length(n))


@r_function("runif", package="stats", gives="vector", mode="double", complete=True, draws=True)
def runif(n: Any, min: Any = 0, max: Any = 1) -> Any:
    """Uniform draws."""
    return draws.runif(_count(n), numeric(min, "min").data, numeric(max, "max").data)


@r_function("rnorm", package="stats", gives="vector", mode="double", complete=True, draws=True)
def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Any:
    """Normal draws."""
    return draws.rnorm(_count(n), numeric(mean, "mean").data, numeric(sd, "sd").data)


def _parameter(x: Any, n: Any, what: str, rule: str, is_valid: Callable[[Floats], Any]) -> Floats:
    data = numeric(x, what).data
    if not len(data) or not np.all(np.isfinite(data) & is_valid(data)):
        raise InputError(f"{what} must hold {rule}.")
    return np.array(recycled(data, _count(n)))


def _filled(fill: Callable[..., None], n: Any, *parameters: Floats) -> Floats:
    drawn = np.empty(_count(n))
    with shared_stream().state() as state:
        fill(state, *parameters, drawn)
    return drawn


@r_function("rbinom", package="stats", gives="vector", mode="integer", complete=True, draws=True)
def rbinom(n: Any, size: Any, prob: Any) -> Any:
    """Binomial draws."""
    sizes = _parameter(size, n, "size", "counts below 2^31", lambda k: (k >= 0) & (k < 2**31 - 1) & (k % 1 == 0))
    shares = _parameter(prob, n, "prob", "numbers from 0 to 1", lambda p: (p >= 0) & (p <= 1))
    return _filled(variates.fill_binomials, n, sizes, shares).astype(np.int64)


@r_function("rexp", package="stats", gives="vector", mode="double", complete=True, draws=True)
def rexp(n: Any, rate: Any = 1) -> Any:
    """Exponential draws."""
    return 1 / _parameter(rate, n, "rate", "positive numbers", lambda r: r > 0) * _filled(variates.fill_exponentials, n)


@r_function("rpois", package="stats", gives="vector", mode="integer", complete=True, draws=True)
def rpois(n: Any, lambda_: Any) -> Any:
    """Poisson draws, for means below 10."""
    most = variates.LARGEST_POISSON_MEAN
    rule = f"means from 0 to below {most}, since R's draws for larger ones are not reproduced"
    means = _parameter(lambda_, n, "lambda", rule, lambda mean: (mean >= 0) & (mean < most))
    return _filled(variates.fill_poissons, n, means).astype(np.int64)


@r_function("rlnorm", package="stats", gives="vector", mode="double", complete=True, draws=True)
def rlnorm(n: Any, meanlog: Any = 0, sdlog: Any = 1) -> Any:
    """Log-normal draws."""
    return np.exp(rnorm(n, meanlog, sdlog))


@r_function("mvrnorm", package="MASS", mode="double", complete=True, draws=True, r_names={"sigma": "Sigma"})
def mvrnorm(n: Any = 1, mu: Any = None, sigma: Any = None, tol: Any = 1e-6) -> Any:
    """Multivariate normal draws, one in each row."""
    centre, spread, count = numeric(mu, "mu").flat(), numeric(sigma, "Sigma"), count_of(n, "n")
    width = len(centre)
    if len(spread) != width**2 or not width or not np.isfinite(spread.data).all():
        raise InputError(f"Sigma must be a {width} by {width} matrix of finite numbers, to match mu.")
    variances, axes = eigen(spread, symmetric=True).values()
    if variances[-1] < -number_of(tol, "tol") * abs(variances[0]):
        raise InputError("Sigma is not positive definite.")
    root = axes * np.sqrt(np.maximum(variances, 0))
    cells = centre.data + (root @ shared_stream().normals(width * count).reshape(width, count)).T
    names = centre.index if centre.names else (*sides_of(spread), None)[0]
    return value(Vector(cells[0], "double", index=names) if count == 1 else shaped(cells, "double", None, names))


@r_function("jitter", draws=True)
def jitter(x: Any, factor: Any = 1, amount: Any = None) -> Any:
    """Add uniform noise, by default a fifth of the least gap between the numbers."""
    read = numeric(x)
    known, times = read.data[np.isfinite(read.data)], number_of(factor, "factor")
    if not len(known):
        return x
    span = np.ptp(known) or abs(known[0]) or 1.0
    if amount is None:
        distinct = np.unique(round_as_r(known, 3 - math.floor(math.log10(span))))
        reach = times / 5 * abs(np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or span) / 10)
    else:
        reach = number_of(amount, "amount") or times * (span / 50)
    return value(read.holding(read.data + draws.runif(len(read), -reach, reach), "double"))
