"""Logarithms of p-values, for kernels. On large data the p-values themselves all underflow to 0, and so would tie."""

import math

from pyr_ch6.runtime.kernel import inner_kernel

_PRECISION = 1e-15
_TINY = 1e-300
_LARGEST_FOR_ERFC = 600.0  # Soon after, it underflows.
_MOST_TERMS = 100_000  # The expansions need about the square root of the degrees of freedom.

# Logarithms this close are equal but for rounding, so that the first of two tied tests wins on every machine.
TIE = 1e-10


@inner_kernel
def is_below(log_p: float, other: float) -> bool:
    """Whether one logarithm of a p-value is smaller than another by more than rounding."""
    return log_p < other * (1 + TIE) - TIE


@inner_kernel
def log_chisq_tail(statistic: float, df: int) -> float:
    """R's ``pchisq(statistic, df, lower.tail = FALSE, log.p = TRUE)``; 0 without degrees of freedom."""
    if df < 1 or not statistic > 0:
        return 0.0
    a, x = df / 2, statistic / 2
    if df == 2:
        return -x
    if df == 1 and x < _LARGEST_FOR_ERFC:
        return math.log1p(-math.erf(math.sqrt(x))) if x < 0.1 else math.log(math.erfc(math.sqrt(x)))
    log_front = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1:
        term = total = 1 / a
        for k in range(1, _MOST_TERMS):
            term *= x / (a + k)
            total += term
            if term < total * _PRECISION:
                break
        return math.log1p(-total * math.exp(log_front))
    # The continued fraction of the incomplete gamma function, by Lentz's method.
    b = x + 1 - a
    c, d, fraction = 1 / _TINY, 1 / b, 1 / b
    for k in range(1, _MOST_TERMS):
        b += 2
        c, d = b + k * (a - k) / c, 1 / (b + k * (a - k) * d)
        fraction *= c * d
        if abs(c * d - 1) < _PRECISION:
            break
    return log_front + math.log(fraction)


@inner_kernel
def log_f_tail(statistic: float, df1: int, df2: int) -> float:
    """R's ``pf(statistic, df1, df2, lower.tail = FALSE, log.p = TRUE)``; 0 without degrees of freedom."""
    if df1 < 1 or df2 < 1 or not statistic > 0:
        return 0.0
    odds = statistic * df1 / df2
    if odds == math.inf:
        return -math.inf
    a, b, x = df2 / 2, df1 / 2, 1 / (1 + odds)
    log_front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + b * math.log(odds) - (a + b) * math.log1p(odds)
    # The continued fraction of the incomplete beta function converges on one side of the mode.
    mirrored = x > (a + 1) / (a + b + 2)
    if mirrored:
        a, b, x = b, a, odds / (1 + odds)
    c, d, fraction = 1 / _TINY, 1.0, 1.0
    for k in range(1, _MOST_TERMS):
        m = k // 2
        term = (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) * x / ((a + k - 1) * (a + k))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
        if k % 2 and abs(c * d - 1) < _PRECISION:
            break
    log_tail = log_front + math.log(fraction / a)
    return math.log1p(-math.exp(log_tail)) if mirrored else log_tail
